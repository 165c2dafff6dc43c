import { Box } from "ink";
import { type ReactElement, type ReactNode, useMemo } from "react";
import { createInputBus, EnvironmentContext, useEnvironment } from "../../hooks/environment.ts";

/** A screen that keeps its cursor and its query while another covers it, and meanwhile hears no input. */
export function Layer({ onTop, children }: { readonly onTop: boolean; readonly children: ReactNode }): ReactElement {
  const outer = useEnvironment();
  const environment = useMemo(() => (onTop ? outer : { ...outer, input: createInputBus() }), [onTop, outer]);
  return (
    <EnvironmentContext value={environment}>
      <Box display={onTop ? "flex" : "none"} flexDirection="column" flexShrink={0}>
        {children}
      </Box>
    </EnvironmentContext>
  );
}

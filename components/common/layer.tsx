import { Box } from "ink";
import { type ReactElement, type ReactNode, useMemo } from "react";
import { EnvironmentContext, useEnvironment } from "../../hooks/environment.ts";

/** A screen that keeps its cursor and its query while another covers it, and meanwhile hears no input. */
export function Layer({ onTop, children }: { readonly onTop: boolean; readonly children: ReactNode }): ReactElement {
  const outer = useEnvironment();
  const environment = useMemo<typeof outer>(() => (onTop ? outer : { ...outer, listeners: new Set() }), [onTop, outer]);
  return (
    <EnvironmentContext value={environment}>
      <Box display={onTop ? "flex" : "none"} flexDirection="column">
        {children}
      </Box>
    </EnvironmentContext>
  );
}

import { Box } from "ink";
import type { ReactElement, ReactNode } from "react";
import { EnvironmentContext, type ViewEnvironment } from "../../hooks/environment.ts";

/** Yoga needs a number. No line of text comes near it. */
const UNBOUNDED = 1_000_000;

interface ViewRootProps {
  readonly environment: ViewEnvironment;
  readonly children: ReactNode;
}

export function ViewRoot({ environment, children }: ViewRootProps): ReactElement {
  return (
    <EnvironmentContext value={environment}>
      <Box flexDirection="column" flexShrink={0} width={Math.min(environment.width, UNBOUNDED)}>
        {children}
      </Box>
    </EnvironmentContext>
  );
}

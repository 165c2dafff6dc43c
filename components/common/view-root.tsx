import { Box, type DOMElement } from "ink";
import { type ReactElement, type ReactNode, type Ref, useState } from "react";
import { EnvironmentContext, type ViewEnvironment } from "../../hooks/environment.ts";
import { HelpRowsContext } from "./help-line.tsx";

/** Yoga needs a number. No line of text comes near it, and nothing is stretched to it. */
const UNBOUNDED = { width: 1_000_000, alignItems: "flex-start" } as const;

interface ViewRootProps {
  readonly environment: ViewEnvironment;
  readonly ref: Ref<DOMElement>;
  readonly children: ReactNode;
}

export function ViewRoot({ environment, ...box }: ViewRootProps): ReactElement {
  const { width } = environment;
  return (
    <EnvironmentContext value={environment}>
      <HelpRowsContext value={useState(1)}>
        <Box flexDirection="column" {...(width === Infinity ? UNBOUNDED : { width })} {...box} />
      </HelpRowsContext>
    </EnvironmentContext>
  );
}

import { Box, Text } from "ink";
import { type ReactElement, useLayoutEffect, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Cloakroom, TICKET_COLUMNS } from "../../src/bridge/cloakroom.ts";
import { clipped, fitted, type Line, paint } from "./line.ts";

interface LinesProps {
  readonly lines: readonly Line[];
  /** The index of the line that gets the selection's background. */
  readonly selected?: number;
}

/** Any number of lines as one Ink node, since layout costs by the node. Each is cut to the width. */
export function Lines({ lines, selected }: LinesProps): ReactElement | null {
  const { palette, width, cloakroom } = useEnvironment();
  if (lines.length === 0) return null;
  const painted = lines.map((line, index) =>
    index === selected
      ? palette.bg("selectedBg", paint(fitted(line, width), palette))
      : paint(clipped(line, width), palette),
  );
  const text = painted.join("\n");
  return cloakroom ? <Ticket text={text} cloakroom={cloakroom} /> : <Text wrap="truncate-end">{text || " "}</Text>;
}

function Ticket({ text, cloakroom }: { readonly text: string; readonly cloakroom: Cloakroom }): ReactElement {
  const { live } = useEnvironment();
  const lines = useMemo(() => text.split("\n"), [text]);
  const ticket = useMemo(() => cloakroom.deposit(lines), [cloakroom, lines]);
  // One-shot text is redeemed after its tree is gone.
  useLayoutEffect(() => (live ? () => cloakroom.discard(ticket) : undefined), [live, cloakroom, ticket]);
  return (
    <Box width={TICKET_COLUMNS} height={lines.length} flexShrink={0}>
      <Text>{ticket}</Text>
    </Box>
  );
}

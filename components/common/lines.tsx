import { Text } from "ink";
import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { packLine } from "../../src/bridge/packed-lines.ts";
import { clipped, fitted, type Line, paint } from "./line.ts";

interface LinesProps {
  readonly lines: readonly Line[];
  /** The index of the line that gets the selection's background. */
  readonly selected?: number;
}

/** Any number of lines as one Ink node, since layout costs by the node. Each is cut to the width. */
export function Lines({ lines, selected }: LinesProps): ReactElement | null {
  const { palette, width, packsLines } = useEnvironment();
  if (lines.length === 0) return null;
  const painted = lines.map((line, index) =>
    index === selected
      ? palette.bg("selectedBg", paint(fitted(line, width), palette))
      : paint(clipped(line, width), palette),
  );
  return <Text wrap="truncate-end">{(packsLines ? painted.map(packLine) : painted).join("\n") || " "}</Text>;
}

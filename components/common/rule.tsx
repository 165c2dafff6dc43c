import { Box } from "ink";
import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Line, type Span, toned } from "./line.ts";
import { Lines } from "./lines.tsx";

interface RuleProps {
  readonly left?: Line;
  /** Left out where it does not fit. */
  readonly right?: Line;
}

/** For a `Box` of one row that leaves out the children that do not fit. */
export const ONE_ROW = { height: 1, flexWrap: "wrap", overflowY: "hidden" } as const;

/** A horizontal rule with text set into it. In one-shot text, only the text. */
export function Rule({ left = [], right = [] }: RuleProps): ReactElement {
  const { live } = useEnvironment();
  if (!live) return <Lines lines={[[...left, left.length > 0 && right.length > 0 ? " · " : "", ...right]]} />;
  const dashes = (count: number): Span => toned("borderMuted", "─".repeat(count));
  return (
    <Box {...ONE_ROW}>
      <Box flexGrow={1} columnGap={1}>
        {left.length > 0 && <Lines lines={[[dashes(1), " ", ...left]]} />}
        <Lines lines={(width) => [[dashes(width)]]} />
      </Box>
      {right.length > 0 && <Lines lines={[[" ", ...right, " ", dashes(1)]]} />}
    </Box>
  );
}

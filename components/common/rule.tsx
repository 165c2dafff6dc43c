import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { clipped, type Line, toned, widthOf } from "./line.ts";
import { Lines } from "./lines.tsx";

interface RuleProps {
  readonly left?: Line;
  /** Left out where it does not fit. */
  readonly right?: Line;
}

/** A horizontal rule with text set into it. In one-shot text, only the text. */
export function Rule({ left = [], right = [] }: RuleProps): ReactElement {
  const { live, width } = useEnvironment();
  if (!live)
    return <Lines lines={[left.length > 0 && right.length > 0 ? [...left, " · ", ...right] : [...left, ...right]]} />;
  const dashes = (count: number): Line => [toned("borderMuted", "─".repeat(Math.max(0, count)))];
  const start = left.length > 0 ? [...dashes(1), " ", ...clipped(left, width - 4), " "] : [];
  const fits = right.length > 0 && widthOf(start) + widthOf(right) + 4 <= width;
  const end = fits ? [" ", ...right, " ", ...dashes(1)] : [];
  return <Lines lines={[[...start, ...dashes(width - widthOf(start) - widthOf(end)), ...end]]} />;
}

import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { sum } from "../../../src/util/lists.ts";
import { type Line, strong, toned } from "../../common/line.ts";

/** Each part has a glyph of its own, so that the bar reads with no colour too. */
export interface BarPart {
  readonly glyph: string;
  readonly tone: ThemeColor;
  readonly tokens: number;
}

/** The parts side by side in a window of so many tokens, with an upright line at the cap. */
export function windowBar(parts: readonly BarPart[], window: number, cap: number | undefined, columns: number): Line {
  const used = sum(parts.map(({ tokens }) => tokens));
  const whole = Math.max(used, window);
  const cells = parts.map(({ tokens }) => (tokens > 0 ? Math.max(1, Math.floor((tokens / whole) * columns)) : 0));
  const spare = columns - sum(cells);
  const largest = cells.indexOf(Math.max(...cells));
  // What rounding leaves over or lacks goes to the largest part, unless there is free room to take it.
  const widths = cells.map((count, at) => (at === largest && (spare < 0 || used >= window) ? count + spare : count));
  const runs = [
    ...parts.map(({ glyph, tone }, at) => ({ glyph, tone, width: widths[at] ?? 0 })),
    { glyph: "·", tone: "borderMuted" as const, width: columns - sum(widths) },
  ];
  const capColumn = cap === undefined ? -1 : Math.min(columns - 1, Math.floor((cap / whole) * columns));
  return runs.flatMap(({ glyph, tone, width }, at) => {
    const before = capColumn - sum(runs.slice(0, at).map((run) => run.width));
    if (before < 0 || before >= width) return toned(tone, glyph.repeat(width));
    return [toned(tone, glyph.repeat(before)), strong("│", "warning"), toned(tone, glyph.repeat(width - before - 1))];
  });
}

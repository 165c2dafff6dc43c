import { dollars, percent } from "../../../src/cost/estimate.ts";
import type { ToolsetCost } from "../../../src/features/toolsets/costs.ts";
import { grouped } from "../../../src/util/text.ts";
import { type Line, toned, widthOf } from "../../common/line.ts";
import { bar } from "../../common/meter.ts";
import { marked } from "../../common/states.ts";
import { type Column, tabulated } from "../../common/table.ts";
import { costRow, countOf, type Face } from "../list/rows.ts";

interface Figure {
  readonly heading: string;
  /** The narrowest table that has room for it. */
  readonly needs: number;
  readonly text: (row: Face & ToolsetCost) => string | null;
}

const FIGURES: readonly Figure[] = [
  { heading: "Tokens", needs: 46, text: ({ tokens }) => grouped(tokens) },
  { heading: "Price", needs: 62, text: ({ price }) => (price === null ? null : dollars(price)) },
  { heading: "Chars", needs: 0, text: ({ chars }) => grouped(chars) },
  { heading: "Window", needs: 76, text: ({ contextShare }) => (contextShare === null ? null : percent(contextShare)) },
  { heading: "Tools", needs: 76, text: countOf },
];

const BAR_IN_TEXT = 20;
const SHORTEST_BAR = 6;

/** One bar a toolset, under a line of headings. */
export function rankingLines(costs: readonly ToolsetCost[], width: number): Line[] {
  const toolsets = costs.map(costRow);
  const [dearest] = toolsets;
  if (!dearest) return [[toned("muted", "No toolset costs anything now.")]];
  const figures = FIGURES.filter(({ needs, text }) => width >= needs && text(dearest) !== null);
  const numbers = [
    figures.map(({ heading }): Line => [toned("dim", heading)]),
    ...toolsets.map((cost) =>
      figures.map(({ text }, at): Line => [toned(at > 0 ? "muted" : undefined, text(cost) ?? "")]),
    ),
  ];
  const names = [[toned("dim", "  Toolset")], ...toolsets.map(({ look, name }) => marked(look, name))];
  const figureColumns = figures.map((): Column => ({ align: "right" }));

  const room = width - widthOf(tabulated(figureColumns, numbers, Infinity)[0] ?? []) - 4;
  const longestName = Math.max(...names.map(widthOf));
  const barWidth = width === Infinity ? BAR_IN_TEXT : Math.max(SHORTEST_BAR, room - longestName);
  const bars = [[], ...toolsets.map((cost) => barCell(cost, dearest.chars, barWidth))];
  const rows = names.map((name, row) => [name, bars[row] ?? [], ...(numbers[row] ?? [])]);
  return tabulated([{ grows: true }, { width: barWidth }, ...figureColumns], rows, width);
}

/** What is sent to no purpose is shaded, so that it shows with no colour too. */
function barCell({ chars, stillSent }: ToolsetCost, most: number, columns: number): Line {
  if (stillSent === 0) return [toned("accent", bar(chars / most, columns))];
  const length = Math.max(1, Math.round((chars / most) * columns));
  const shaded = Math.max(1, Math.round((length * stillSent) / chars));
  return [toned("accent", "█".repeat(length - shaded)), toned("warning", "░".repeat(shaded))];
}

import type { Statement } from "../../src/archive/statement.ts";
import { percent } from "../../src/cost/estimate.ts";
import { money, shortCount } from "../../src/features/spend/amounts.ts";
import type { Level, Listing } from "../../src/features/spend/level.ts";
import type { Row } from "../../src/features/spend/rows.ts";
import { unitOf } from "../../src/features/spend/tally.ts";
import { type Line, toned, widest } from "../common/line.ts";
import { bar } from "../common/meter.ts";
import { type Column, tabulated } from "../common/table.ts";

export type Titles = ReadonlyMap<Statement, string>;

export const LISTING_NAMES: Readonly<Record<Listing, string>> = {
  part: "Parts",
  prompt: "Prompts",
  result: "Results",
  session: "Sessions",
  project: "Projects",
  model: "Models",
  day: "Days",
};

const BAR = 10;
const LONGEST_NOTE = 26;
/** Past this, a name and its figures would stand too far apart. */
const WIDEST = 130;

export function rowName({ name, titled }: Row, titles: Titles): string {
  return [name, titled && titles.get(titled)].filter(Boolean).join("  ");
}

/** The widths go by `all` the rows, so that the columns hold still while they scroll. */
export function rowLines(
  shown: readonly Row[],
  all: readonly Row[],
  level: Level,
  titles: Titles,
  width: number,
): Line[] {
  const unit = unitOf(level.tally);
  const isPriced = unit === "cost";
  const most = all[0]?.[unit] || 1;
  const noteWidth = Math.min(
    LONGEST_NOTE,
    widest(all, ({ note }) => note.length),
  );
  const columns: Column[] = [
    { grows: true },
    { width: noteWidth, align: "right", needs: 44 + noteWidth, hidden: noteWidth === 0 },
    { width: BAR, needs: 52 + noteWidth },
    { width: Math.max("<$0.0001".length, money(level.cost).length), align: "right", hidden: !isPriced },
    { width: 12, align: "right", needs: isPriced ? 100 : 0 },
    { width: 5, align: "right" },
  ];
  const cells = shown.map((row): Line[] => [
    [rowName(row, titles)],
    [toned("muted", row.note)],
    [toned("accent", row[unit] > 0 ? bar(Math.min(1, row[unit] / most), BAR) : "")],
    [money(row.cost)],
    [toned(isPriced ? "muted" : undefined, row.tokens === 0 ? "" : `${shortCount(row.tokens)} tokens`)],
    [toned("muted", percent(row[unit] / (level[unit] || 1)))],
  ]);
  return tabulated(columns, cells, width === Infinity ? width : Math.min(width, WIDEST));
}

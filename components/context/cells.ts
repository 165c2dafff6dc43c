import { percent } from "../../src/cost/estimate.ts";
import { grouped } from "../../src/util/text.ts";
import { type Line, toned } from "../common/line.ts";
import { bar } from "../common/meter.ts";
import { type Column, tabulated } from "../common/table.ts";
import type { PlacedRow } from "./rows.ts";

const BAR = 10;
/** Past this, a name and its figures would stand too far apart. */
const WIDEST = 120;

export interface Scale {
  /** The tokens of the request, and of its largest part. */
  readonly total: number;
  readonly most: number;
}

/** The widths are fixed, so that the columns hold still while the rows scroll. */
export function rowLines(rows: readonly PlacedRow[], { total, most }: Scale, width: number): Line[] {
  const isText = width === Infinity;
  const columns: Column[] = [
    { grows: true },
    { width: 11, align: "right" },
    { width: BAR, needs: 64 },
    { width: Math.max(grouped(total).length, 6), align: "right" },
    { width: 5, align: "right", needs: 54 },
  ];
  const cells = rows.map(({ name, tokens, note = "", result, children, depth, isOpen }): Line[] => {
    const handle = children?.length ? (isOpen ? "▾ " : "▸ ") : "  ";
    return [
      ["  ".repeat(depth), toned("muted", isText ? "" : handle), toned(depth > 0 ? "muted" : undefined, name)],
      [toned(result?.fate ? "accent" : "muted", note)],
      [toned("accent", bar(Math.min(1, tokens / Math.max(1, most)), BAR))],
      [grouped(tokens)],
      [toned("muted", percent(tokens / Math.max(1, total)))],
    ];
  });
  return tabulated(columns, cells, isText ? width : Math.min(width, WIDEST));
}

export function scaleOf(rows: readonly PlacedRow[], total: number): Scale {
  return { total, most: rows.reduce((most, { tokens }) => Math.max(most, tokens), 0) };
}

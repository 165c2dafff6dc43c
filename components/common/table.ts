import { fitted, type Line, type Span, widest, widthOf } from "./line.ts";

export interface Column {
  readonly align?: "left" | "right";
  /** A fixed width keeps the column still while the rows scroll. Otherwise it is that of the widest cell. */
  readonly width?: number;
  /** Takes the room that is left, and gives way when there is none. One column at most. */
  readonly grows?: boolean;
  /** Left out when the table is narrower than this. */
  readonly needs?: number;
  readonly hidden?: boolean;
}

const GAP = "  ";
/** In unbounded text, one very long cell must not push the whole column off the screen. */
const WIDEST_PADDED_CELL = 60;

/** Rows of cells as aligned lines. At an infinite width no cell is ever cut. */
export function tabulated(columns: readonly Column[], rows: readonly (readonly Line[])[], width: number): Line[] {
  const natural = (index: number): number => widest(rows, (row) => widthOf(row[index] ?? []));
  const shown = columns
    .map((column, index) => ({ ...column, index }))
    .filter(({ needs = 0, hidden }) => !hidden && width >= needs)
    .map((column) => ({ ...column, width: column.width ?? natural(column.index) }));
  const taken = shown.reduce((sum, column) => sum + (column.grows ? 0 : column.width) + GAP.length, -GAP.length);

  return rows.map((row) => {
    const line: Span[] = [];
    for (const column of shown) {
      const cell = row[column.index] ?? [];
      const bounded = column.grows ? Math.max(1, width - taken) : column.width;
      const room = width === Infinity ? Math.max(Math.min(column.width, WIDEST_PADDED_CELL), widthOf(cell)) : bounded;
      line.push(column === shown[0] ? "" : GAP, ...fitted(cell, room, column.align));
    }
    return line;
  });
}

import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import type { CursorWindow } from "../../hooks/use-window.ts";
import { type Line, toned } from "./line.ts";
import { Lines } from "./lines.tsx";
import { type Column, tabulated } from "./table.ts";

interface RowWindowProps<Row> {
  readonly rows: readonly Row[];
  readonly window: CursorWindow;
  readonly columns: readonly Column[];
  /** Called for the rows on screen alone. */
  readonly cells: (row: Row, selected: boolean) => readonly Line[];
  /** Keeps it this tall, however few rows a search leaves. */
  readonly height?: number;
  readonly whenEmpty: string;
}

/** The visible part of a list, with its cursor. In one-shot text, the whole list. */
export function RowWindow<Row>({ rows, window, columns, cells, height, whenEmpty }: RowWindowProps<Row>): ReactElement {
  const { live } = useEnvironment();
  const selected = live && rows.length > 0 ? window.cursor - window.start : undefined;
  const visible = rows.slice(window.start, window.end).map((row, index) => cells(row, index === selected));
  const lines = (width: number): Line[] => {
    if (rows.length === 0) return [[live ? "  " : "", toned("muted", whenEmpty)]];
    return tabulated(columns, visible, width - 3).map((line, index) =>
      live ? [index === selected ? toned("accent", "→ ") : "  ", ...line] : line,
    );
  };
  return (
    <Lines lines={lines} selected={selected} height={live ? Math.max(1, height ?? 0, visible.length) : undefined} />
  );
}

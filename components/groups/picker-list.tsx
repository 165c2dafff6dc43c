import { type ReactElement, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { highlighted } from "../../hooks/use-fuzzy.ts";
import { type TokensOf, useTokens } from "../../hooks/use-tokens.ts";
import type { CursorWindow } from "../../hooks/use-window.ts";
import { type Line, type Span, strong, toned, widest, widthOf } from "../common/line.ts";
import { meter } from "../common/meter.ts";
import { RowWindow } from "../common/row-window.tsx";
import type { Column } from "../common/table.ts";
import { type PickerRow, toolsetsOf } from "./picker-rows.ts";
import { costText, toolsText } from "./totals.ts";
import type { PickerModel } from "./use-picker.ts";

interface PickerListProps {
  readonly picker: PickerModel;
  /** The rows that the search leaves. */
  readonly shown: readonly PickerRow[];
  readonly query: string;
  readonly window: CursorWindow;
  readonly height: number;
}

const METER_WIDTH = 8;
/** The pointer, the gaps between columns and the right margin. */
const SPACING = 9;
const NARROWEST_NAMES = 44;
const WIDEST_PADDED_NAME = 24;

export function PickerList({ picker, shown, query, window, height }: PickerListProps): ReactElement {
  const { width } = useEnvironment();
  const { rows, checked, state } = picker;
  const tokensOf = useTokens();
  const roomy = width >= 60;
  // Measured over every row, so that the columns hold still while the list scrolls.
  const { most, ...widths } = useMemo(() => measure(rows, roomy, tokensOf), [rows, roomy, tokensOf]);
  const figures: Column[] = [
    { align: "right", width: widths.tools },
    { align: "right", width: widths.cost },
    { width: METER_WIDTH, needs: 70 },
  ];
  // In a wide terminal the figures stay near their names.
  const spacious = width >= widths.names + widths.tools + widths.cost + METER_WIDTH + SPACING;

  const cells = (row: PickerRow, selected: boolean): Line[] => {
    const isChecked = checked.has(row.id);
    const cascaded = state.pulled.includes(row.id) || state.pushed.includes(row.id);
    const tone = isChecked ? "text" : "muted";
    const style = { tone: row.toolset ? tone : "warning", bold: selected } as const;
    const name = highlighted(roomy ? row.name : row.name.replace(/^mcp__/, ""), query, style);
    const gap = " ".repeat(Math.max(0, widths.name - widthOf(name)) + 2);
    const alias = roomy && row.alias !== "" ? [gap, ...highlighted(row.alias, query, { tone: "dim" })] : [];
    const [tools, cost] = figuresOf(row, roomy, tokensOf);
    return [
      [...checkbox(isChecked, cascaded), " ", ...name, ...alias],
      [toned(isChecked ? "muted" : "dim", tools)],
      [toned(row.toolset ? tone : "warning", cost)],
      meter((row.toolset?.fullChars ?? 0) / most, METER_WIDTH, isChecked ? "accent" : "dim").slice(0, 1),
    ];
  };
  return (
    <RowWindow
      rows={shown}
      window={window}
      columns={[spacious ? { width: widths.names } : { grows: true }, ...figures]}
      cells={cells}
      height={height}
      whenEmpty={rows.length > 0 ? "No toolset matches." : "No extension or MCP server has brought tools."}
    />
  );
}

function checkbox(isChecked: boolean, cascaded: boolean): Span[] {
  const frame = cascaded ? "warning" : "dim";
  return [toned(frame, "["), isChecked ? strong("✓", cascaded ? "warning" : "success") : " ", toned(frame, "]")];
}

function figuresOf({ toolset }: PickerRow, roomy: boolean, tokensOf: TokensOf): [tools: string, cost: string] {
  if (!toolset) return ["", "missing"];
  if (toolset.tools.length === 0) return ["", roomy ? "not connected" : "offline"];
  const cost = toolset.scriptOnly && toolset.fullChars === 0 ? "scripts" : costText([toolset], tokensOf);
  return [toolsText([toolset]).replace(/l$/, "l "), roomy ? cost : cost.replace(" tokens", "")];
}

function measure(
  rows: readonly PickerRow[],
  roomy: boolean,
  tokensOf: TokensOf,
): Record<"name" | "names" | "tools" | "cost" | "most", number> {
  const figures = rows.map((row) => figuresOf(row, roomy, tokensOf));
  const aliased = widest(rows, (row) => (row.alias ? widthOf([row.name]) : 1));
  const name = Math.min(WIDEST_PADDED_NAME, aliased);
  const names = widest(rows, (row) => Math.max(name, widthOf([row.name])) + widthOf(["[ ] ", "  ", row.alias]));
  return {
    name,
    names: Math.max(NARROWEST_NAMES, names),
    tools: widest(figures, ([tools]) => tools.length) || 1,
    cost: widest(figures, ([, cost]) => cost.length),
    most: widest(toolsetsOf(rows), ({ fullChars }) => fullChars) || 1,
  };
}

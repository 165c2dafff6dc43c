import { highlighted } from "../../../hooks/use-fuzzy.ts";
import type { TokensOf } from "../../../hooks/use-tokens.ts";
import type { Spending } from "../../../src/features/toolsets/screen/spending.ts";
import { withoutServer } from "../../../src/policy/tool.ts";
import { sum } from "../../../src/util/lists.ts";
import { grouped } from "../../../src/util/text.ts";
import type { Line } from "../../common/line.ts";
import { strong, toned } from "../../common/line.ts";
import { bar } from "../../common/meter.ts";
import type { Column } from "../../common/table.ts";
import { countOf, type Row, stateCell } from "../list/rows.ts";
import { spentOn, spentText } from "./spent.ts";
import type { Order } from "./use-rows.ts";

const BAR = 10;

/** Name, state, tools that are on, calls, this session's spending, and the tokens of a request as a bar and a figure. */
export const COLUMNS: readonly Column[] = [
  { grows: true },
  { width: 9, needs: 54 },
  { width: 7, align: "right", needs: 72 },
  { width: 5, align: "right", needs: 62 },
  { width: 8, align: "right", needs: 44 },
  { width: BAR, needs: 86 },
  { width: 7, align: "right" },
];

export function headCells(order: Order): Line[] {
  const head = (label: string, own?: Order): Line => [
    own === order ? strong(`${label}${order === "name" ? "↑" : "↓"}`, "muted") : toned("dim", label),
  ];
  return [
    ["    ", ...head("Name", "name")],
    head("State"),
    head("Tools"),
    head(order === "calls" ? "Call" : "Calls", "calls"),
    head("Spent", "spent"),
    [],
    head("Tokens", "cost"),
  ];
}

interface CellOptions {
  readonly query: string;
  readonly calls: ReadonlyMap<string, number>;
  /** What the dearest section costs when it is on. */
  readonly most: number;
  readonly nameOf: (row: Row) => string;
  readonly tokensOf: TokensOf;
  readonly spending: Spending | undefined;
}

export function cellsOf(row: Row, selected: boolean, options: CellOptions): Line[] {
  const { section, toolset, chars, fullChars } = row;
  const used = sum(row.tools.map(({ name }) => options.calls.get(name) ?? 0));
  const isLeftToScripts = toolset?.scriptOnly && toolset.state === "on" && row.active === 0;
  return [
    nameCell(row, selected, options),
    stateCell(row),
    [toned("muted", section || row.kind === "file" ? "" : isLeftToScripts ? "scripts" : countOf(row))],
    [used > 0 ? grouped(used) : toned("dim", row.kind === "file" ? "" : "·")],
    spentCell(row, options.spending),
    costBar(chars / options.most, fullChars / options.most),
    [
      toned(
        (section ? row.active : chars) > 0 ? undefined : "dim",
        grouped(options.tokensOf(section ? fullChars : chars)),
      ),
    ],
  ];
}

function spentCell(row: Row, spending: Spending | undefined): Line {
  if (!spending) return [toned("dim", "…")];
  const spent = spentOn(row, spending);
  return [spent > 0 ? spentText(spent, spending) : toned("dim", "·")];
}

function nameCell(row: Row, selected: boolean, { query, nameOf }: CellOptions): Line {
  const { section, toolset, look, open } = row;
  const isFaint = section ? row.active === 0 : toolset?.state === "off";
  const name = row.kind === "tool" && open ? withoutServer(row.name) : nameOf(row);
  // A tool that stands by itself names its section, unless its own name has the server in it.
  const home = section && !open && withoutServer(name) === name && nameOf(section);
  const note = [home, toolset?.kind, row.note].filter(Boolean).join(", ");
  return [
    (section ?? row).kind === "server" ? "  " : "",
    section ? " ".repeat(open ? 4 : 2) : toned("dim", row.kind === "file" ? "  " : open ? "▾ " : "▸ "),
    toned(look.tone, `${look.glyph} `),
    ...highlighted(name, query, { bold: selected, tone: isFaint ? "muted" : undefined }),
    toned("dim", note && `  ${note}`),
  ];
}

/** What it costs now, and in outline the rest of what it would with all of it on. */
function costBar(now: number, whole: number): Line {
  const filled = now > 0 ? bar(Math.min(1, now), BAR) : "";
  return [
    toned("accent", filled),
    toned("dim", "░".repeat(Math.max(0, Math.round(Math.min(1, whole) * BAR) - filled.length))),
  ];
}

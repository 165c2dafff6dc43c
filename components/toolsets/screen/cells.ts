import { highlighted } from "../../../hooks/use-fuzzy.ts";
import { withoutServer } from "../../../src/policy/tool.ts";
import { sum } from "../../../src/util/lists.ts";
import { grouped } from "../../../src/util/text.ts";
import type { Line } from "../../common/line.ts";
import { strong, toned } from "../../common/line.ts";
import { bar } from "../../common/meter.ts";
import { TOOL_LOOKS } from "../../common/states.ts";
import type { Column } from "../../common/table.ts";
import type { Row, Section } from "../list/rows.ts";
import { activeChars, countText, emptyNote, sectionLook } from "../list/rows.ts";
import type { Order } from "./use-rows.ts";

const BAR = 10;

/** Name, state, active tools, calls, the cost as a bar, and in characters. */
export const COLUMNS: readonly Column[] = [
  { grows: true },
  { width: 9, needs: 44 },
  { width: 7, align: "right", needs: 72 },
  { width: 5, align: "right", needs: 54 },
  { width: BAR, needs: 64 },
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
    [],
    head("Chars", "cost"),
  ];
}

interface CellOptions {
  readonly query: string;
  readonly calls: ReadonlyMap<string, number>;
  /** What the dearest section costs when it is on. */
  readonly most: number;
  readonly nameOf: (section: Section) => string;
}

export function cellsOf(
  { section, tool, open }: Row,
  selected: boolean,
  { query, calls, most, nameOf }: CellOptions,
): Line[] {
  const tools = tool ? [tool] : section.tools;
  const { glyph, word, tone } = tool ? TOOL_LOOKS[tool.state] : sectionLook(section);
  const [now, whole] = [
    activeChars({ tools }),
    tool ? tool.chars : (section.toolset?.fullChars ?? activeChars(section)),
  ];
  const used = sum(tools.map(({ name }) => calls.get(name) ?? 0));
  const isFaint = tool ? !tool.active : section.toolset?.state === "off";
  const indent = (section.server ? 2 : 0) + (tool ? (open ? 4 : 2) : 0);
  const name = tool ? (open ? withoutServer(tool.name) : tool.name) : nameOf(section);
  const note = tool
    ? open || withoutServer(tool.name) !== tool.name
      ? ""
      : nameOf(section)
    : [section.toolset?.kind, emptyNote(section)].filter(Boolean).join(", ");
  return [
    [
      " ".repeat(indent),
      tool ? "" : toned("dim", open ? "▾ " : "▸ "),
      toned(tone, `${glyph} `),
      ...highlighted(name, query, { bold: selected, tone: isFaint ? "muted" : undefined }),
      toned("dim", note && `  ${note}`),
    ],
    [toned(tone, word)],
    [toned("muted", tool ? "" : countText(section))],
    [used > 0 ? grouped(used) : toned("dim", "·")],
    costBar(now / most, whole / most),
    [toned(now > 0 ? undefined : "dim", grouped(tool ? tool.chars : now))],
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

import { highlighted } from "../../../hooks/use-fuzzy.ts";
import { withoutServer } from "../../../src/policy/tool.ts";
import { type ToolSummary, totalChars } from "../../../src/store/summaries.ts";
import { grouped } from "../../../src/util/text.ts";
import { type Line, toned } from "../../common/line.ts";
import { type StateLook, TOOL_LOOKS, toolsetLook } from "../../common/states.ts";
import type { Column } from "../../common/table.ts";
import type { Row, Section } from "./rows.ts";

/** Name, state, active tools, characters. */
export const LIST_COLUMNS: readonly Column[] = [
  { grows: true },
  { width: 9, needs: 58 },
  { width: 7, align: "right", needs: 46 },
  { width: 7, align: "right" },
];

const PREVIEWED_TOOLS = 12;

interface CellOptions {
  readonly query: string;
  readonly selected: boolean;
  readonly live: boolean;
}

export function listCells(row: Row, options: CellOptions): Line[] {
  return row.tool ? toolCells(row, row.tool, options) : sectionCells(row, options);
}

function sectionCells({ section, open }: Row, { query, selected, live }: CellOptions): Line[] {
  const { name, tools, toolset, server } = section;
  const { glyph, word, tone } = sectionLook(section);
  const active = tools.filter((tool) => tool.active);
  const chars = totalChars(active);
  const title = highlighted(name, query, {
    bold: selected || !live,
    tone: toolset?.state === "off" ? "muted" : undefined,
  });
  const names = tools.slice(0, PREVIEWED_TOOLS).map((tool) => withoutServer(tool.name));
  const whenEmpty = server ? "reached through mcp" : toolset?.servers ? "" : "not connected yet";
  const note =
    tools.length === 0 ? whenEmpty : open ? (toolset?.scriptOnly ? "reachable from scripts" : "") : names.join(" ");
  return [
    [
      server ? "  " : "",
      live ? toned("dim", open ? "▾ " : "▸ ") : "",
      toned(tone, glyph),
      " ",
      ...title,
      toned("dim", note && `  ${note}`),
    ],
    [toned(tone, word)],
    [
      toned(
        "muted",
        toolset?.scriptOnly && toolset.state === "on" && active.length === 0
          ? "scripts"
          : `${active.length}/${tools.length}`,
      ),
    ],
    [toned(chars > 0 ? undefined : "dim", grouped(chars))],
  ];
}

function toolCells({ section, open }: Row, tool: ToolSummary, { query, selected, live }: CellOptions): Line[] {
  const { glyph, word, tone } = TOOL_LOOKS[tool.state];
  const indent = " ".repeat((live ? 2 : 0) + (open ? 2 : 0) + (open && section.server ? 2 : 0));
  const name = highlighted(tool.name, query, { bold: selected, tone: tool.active ? undefined : "muted" });
  return [
    [indent, toned(tone, glyph), " ", ...name, toned("dim", open ? "" : `  ${section.name}`)],
    [toned(tone, word)],
    [],
    [toned(tool.active ? "muted" : "dim", grouped(tool.chars))],
  ];
}

function sectionLook({ toolset, server, tools }: Section): StateLook {
  if (!toolset) return server ? toolsetLook(server) : { glyph: "·", word: "", tone: "dim" };
  return tools.some(({ state }) => state === "missing")
    ? { ...TOOL_LOOKS.missing, word: "drift" }
    : toolsetLook(toolset);
}

import type { Listing } from "../../../src/features/toolsets/listing.ts";
import { unownedIn } from "../../../src/features/toolsets/listing.ts";
import { SERVER_PREFIX } from "../../../src/policy/adapter-servers.ts";
import type { ServerSummary, ToolSummary, ToolsetSummary } from "../../../src/store/summaries.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import type { StateLook } from "../../common/states.ts";
import { TOOL_LOOKS, toolsetLook } from "../../common/states.ts";

/** A toolset, a server of pi-mcp-adapter, or a group of tools that Pi manages. */
export interface Section {
  readonly name: string;
  readonly tools: readonly ToolSummary[];
  readonly toolset?: ToolsetSummary;
  /** One of pi-mcp-adapter's, whose toolset's row it stands under. */
  readonly server?: ServerSummary;
}

export interface Row {
  readonly section: Section;
  /** Absent on the section's own row. */
  readonly tool?: ToolSummary;
  /** For a section: its tools follow. For a tool: it stands under its section. */
  readonly open: boolean;
}

export function sectionsOf({ toolsets, builtIn, piManaged }: Listing): Section[] {
  const managed = [
    { name: "built-in", tools: builtIn },
    { name: "pi-managed", tools: unownedIn({ toolsets, piManaged }) },
  ];
  return [...toolsets.flatMap(withServers), ...managed.filter(({ tools }) => tools.length > 0)];
}

/** A server's row holds its tools, and the adapter's own row the rest. */
function withServers(toolset: ToolsetSummary): Section[] {
  const { id, tools, servers = [] } = toolset;
  const taken = new Set(servers.flatMap((server) => server.tools));
  const rows = servers.map((server) => ({
    name: SERVER_PREFIX + server.name,
    tools: tools.filter(({ name }) => server.tools.includes(name)),
    server,
  }));
  return [{ name: id, tools: taken.size > 0 ? tools.filter(({ name }) => !taken.has(name)) : tools, toolset }, ...rows];
}

/** Every row that a search can find. Sections come first, so that they win a tie with their own tools. */
export function searchableRows(sections: readonly Section[], flat: boolean): Row[] {
  return [
    ...(flat ? [] : sections.map((section) => ({ section, open: false }))),
    ...sections.flatMap((section) => section.tools.map((tool) => ({ section, tool, open: false }))),
  ];
}

/** Puts each open section's tools under it, where they stand instead of elsewhere among the matches. */
export function withOpenSections(
  rows: readonly Row[],
  isOpen: (section: Section) => boolean,
  toolsOf = ({ tools }: Section): Section["tools"] => tools,
): Row[] {
  const opened = new Set(rows.flatMap(({ section, tool }) => (!tool && isOpen(section) ? section : [])));
  return rows.flatMap((row): Row | Row[] => {
    const { section } = row;
    if (!opened.has(section)) return row;
    return row.tool
      ? []
      : [{ section, open: true }, ...toolsOf(section).map((tool) => ({ section, tool, open: true }))];
  });
}

export function sectionLook({ toolset, server, tools }: Section): StateLook {
  if (server) return toolsetLook(server);
  if (!toolset) {
    const shared = (["off", "on-demand"] as const).find((state) => tools.every((tool) => tool.state === state));
    return shared ? TOOL_LOOKS[shared] : { glyph: "·", word: "", tone: "dim" };
  }
  return tools.some(({ state }) => state === "missing")
    ? { ...TOOL_LOOKS.missing, word: "drift" }
    : toolsetLook(toolset);
}

/** Why a row has no tools under it, if it has none. */
export function emptyNote({ tools, toolset, server }: Section): string {
  if (tools.length > 0 || toolset?.servers) return "";
  return server ? "reached through mcp" : "not connected yet";
}

export function activeChars({ tools }: Pick<Section, "tools">): number {
  return totalChars(tools.filter(({ active }) => active));
}

/** Active of registered tools. */
export function countText({ tools, toolset }: Section): string {
  const active = tools.filter((tool) => tool.active).length;
  return toolset?.scriptOnly && toolset.state === "on" && active === 0 ? "scripts" : `${active}/${tools.length}`;
}

// The rows that `list`, `chars`, `status` and the screen draw. What differs between kinds of row is settled here.
import type { ToolsetCost } from "../../../src/features/toolsets/costs.ts";
import { type Listing, unownedIn } from "../../../src/features/toolsets/listing.ts";
import { SERVER_PREFIX } from "../../../src/policy/adapter-servers.ts";
import { stateOf } from "../../../src/store/changes.ts";
import { type ToolSummary, type ToolsetSummary, totalChars } from "../../../src/store/summaries.ts";
import { type Line, toned } from "../../common/line.ts";
import { type StateLook, TOOL_LOOKS, toolsetLook } from "../../common/states.ts";
import { fileRow, skillRow, skillsRow } from "./prompt-rows.ts";
import type { Face, Row } from "./row.ts";

export type { Face, Row };

export const BUILT_IN_ROW = "built-in";

function rowOf(kind: Row["kind"], name: string, look: StateLook, tools: Row["tools"]): Row {
  const active = tools.filter((tool) => tool.active);
  const chars = totalChars(active);
  return { kind, name, look, tools, registered: tools.length, active: active.length, chars, fullChars: chars };
}

export function toolRow(tool: ToolSummary, section?: Row): Row {
  // To the user, a tool of Pi's that was never switched on is simply off.
  const isUnused = tool.state === "dormant" && section?.name === BUILT_IN_ROW;
  return {
    kind: "tool",
    name: tool.name,
    look: TOOL_LOOKS[isUnused ? "off" : tool.state],
    state: stateOf(tool.state),
    tools: [tool],
    registered: 1,
    active: tool.active ? 1 : 0,
    chars: tool.active ? tool.chars : 0,
    fullChars: tool.chars,
    section,
  };
}

export function toolsetRow(toolset: ToolsetSummary, tools = toolset.tools): Row {
  const drifts = tools.some(({ state }) => state === "missing");
  const look = drifts ? { ...TOOL_LOOKS.missing, word: "drift" } : toolsetLook(toolset);
  const note = tools.length > 0 || toolset.servers ? undefined : "not connected yet";
  return {
    ...rowOf("toolset", toolset.id, look, tools),
    state: toolset.effective,
    fullChars: toolset.fullChars,
    note,
    toolset,
  };
}

/** A row of `chars`, whose cost includes the declarations that are still sent. */
export function costRow(cost: ToolsetCost): Face & ToolsetCost {
  return { ...cost, name: cost.id, look: toolsetLook(cost) };
}

export function managedRow(name: string, tools: Row["tools"]): Row {
  const shared = (["off", "on-demand"] as const).find((state) => tools.every((tool) => tool.state === state));
  return rowOf("managed", name, shared ? TOOL_LOOKS[shared] : { glyph: "·", word: "", tone: "dim" }, tools);
}

export function sectionsOf(listing: Listing): Row[] {
  const managed = [managedRow(BUILT_IN_ROW, listing.builtIn), managedRow("pi-managed", unownedIn(listing))];
  return [...listing.toolsets.flatMap(withServers), ...managed.filter(({ tools }) => tools.length > 0)];
}

/** The sections that hold no tools. */
export function promptSectionsOf({ skills, contextFiles }: Listing): Row[] {
  return [...skillsRow(skills), ...contextFiles.map(fileRow)];
}

/** A server's row holds its tools, and the adapter's own row holds the rest. */
function withServers(toolset: ToolsetSummary): Row[] {
  const servers = (toolset.servers ?? []).map((server): Row => {
    const tools = toolset.tools.filter(({ name }) => server.tools.includes(name));
    const note = tools.length > 0 ? undefined : "reached through mcp";
    return { ...rowOf("server", SERVER_PREFIX + server.name, toolsetLook(server), tools), state: server.state, note };
  });
  const taken = new Set(servers.flatMap(({ tools }) => tools));
  return [
    toolsetRow(
      toolset,
      toolset.tools.filter((tool) => !taken.has(tool)),
    ),
    ...servers,
  ];
}

export function rowsIn(section: Row): Row[] {
  return (
    section.skills?.map((skill) => skillRow(skill, section)) ?? section.tools.map((tool) => toolRow(tool, section))
  );
}

/** A section's row, with these rows under it. */
export function opened(section: Row, rows = rowsIn(section)): Row[] {
  return [section, ...rows].map((row) => ({ ...row, open: true }));
}

export function stateCell({ look }: Pick<Face, "look">): Line {
  return [toned(look.tone, look.word)];
}

export function countOf({ active, registered }: Face): string {
  return `${active}/${registered}`;
}

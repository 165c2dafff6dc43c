import { readGroups } from "../../../config/groups-file.ts";
import { isReadOnly, type ToolboxSettings, toolboxSettings } from "../../../config/toolbox-settings.ts";
import { leanSchema } from "../../../cost/lean-schema.ts";
import { toolState } from "../../../policy/drift.ts";
import { decisionOf } from "../../../policy/resolve.ts";
import type { Tool } from "../../../policy/tool.ts";
import { STATE_WORDS, type Toolset } from "../../../policy/toolset.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { totalChars } from "../../../store/summaries.ts";
import { excerpt, grouped, listed, plural } from "../../../util/text.ts";
import { guidelineLines } from "../briefing.ts";
import { findNamed } from "../names.ts";
import { toolObstacle, toolsetObstacle } from "../obstacles.ts";
import { selectOverview } from "../overview.ts";
import type { Call } from "../parameters.ts";
import { type ActionContext, bounded, charsOf, type Outcome, riskWord } from "./action.ts";

/** Once a result holds this much, further tools come without their schema. */
const SCHEMA_CHARS = 40_000;

export function explain(call: Call, { session }: ActionContext): Outcome {
  const snapshot = session.refresh();
  const { catalog, costOf } = snapshot;
  const named = findNamed(catalog, call, readGroups);
  if (named.tools.length + named.toolsets.length === 0) return explainAll(snapshot);

  const settings = toolboxSettings(snapshot);
  const membersOf = ({ tools }: Toolset): Tool[] => tools.toSorted().flatMap((name) => catalog.tools.get(name) ?? []);
  const tools = [...new Set([...named.tools, ...named.toolsets.flatMap(membersOf)])].map((tool) => ({
    tool: tool.name,
    toolset: catalog.ownerOf.get(tool.name)?.id ?? null,
    state: toolState(snapshot, tool.name),
    readOnly: isReadOnly(settings, tool),
    chars: costOf(tool.name),
  }));
  const sections = named.toolsets.flatMap((toolset) => {
    const obstacle = toolsetObstacle(snapshot, toolset);
    if (obstacle) return `${toolset.id} ${obstacle}`;
    const members = membersOf(toolset);
    const readOnly = members.filter((tool) => isReadOnly(settings, tool));
    const rows = members.map((tool) => `  ${toolLine(snapshot, settings, tool, 100)}`);
    return [toolsetLine(snapshot, toolset, readOnly), ...rows];
  });
  let room = SCHEMA_CHARS;
  const own = named.tools.map((tool) => {
    if (toolObstacle(snapshot, tool.name)) return toolLine(snapshot, settings, tool, 0);
    if (room <= 0) return `${toolLine(snapshot, settings, tool, 100)} Ask for it alone to get its schema.`;
    const schema = `  ${JSON.stringify(leanSchema(tool.parameters)) ?? "{}"}`;
    const text = [toolLine(snapshot, settings, tool, SCHEMA_CHARS), schema, ...guidelineLines(tool)].join("\n");
    room -= text.length;
    return text;
  });
  return { lines: [`${sizeOf(tools)}.`, ...bounded([...own, ...sections])], details: { tools } };
}

function explainAll(snapshot: Snapshot): Outcome {
  const { toolsets, closed } = selectOverview(snapshot);
  const rows = toolsets.map(({ name, topic, tools }) =>
    tools.length === 0 ? `${name} (not connected)` : `${name} (${sizeOf(tools)}): ${topic}`,
  );
  const headline = closed ?? `${plural(toolsets.length, "toolset")} can be borrowed.`;
  return { lines: [headline, ...bounded(rows)], details: { toolsets: toolsets.map(({ id }) => id) } };
}

function sizeOf(tools: readonly { readonly readOnly: boolean; readonly chars: number }[]): string {
  const readOnly = tools.filter((tool) => tool.readOnly).length;
  return `${plural(tools.length, "tool")}, ${grouped(readOnly)} read-only, ${grouped(totalChars(tools))} chars`;
}

function toolsetLine(snapshot: Snapshot, toolset: Toolset, readOnly: readonly Tool[]): string {
  const { id, description = "", requires, tools } = toolset;
  const size = (names: readonly string[]): string =>
    `${plural(names.length, "tool")}, ${grouped(charsOf(snapshot, names))} chars`;
  const usable = (names: readonly string[]): string[] => names.filter((name) => !toolObstacle(snapshot, name));
  return [
    `${id} is ${STATE_WORDS[decisionOf(snapshot, toolset).state]}.`,
    excerpt(description, 200),
    `Profile read: ${size(usable(readOnly.map(({ name }) => name)))}. Profile all: ${size(usable(tools))}.`,
    requires.length > 0 ? `Requires ${listed(requires)}.` : "",
  ]
    .filter(Boolean)
    .join(" ");
}

function toolLine(snapshot: Snapshot, settings: ToolboxSettings, tool: Tool, room: number): string {
  const obstacle = toolObstacle(snapshot, tool.name);
  const facts = [
    riskWord(isReadOnly(settings, tool)),
    `${grouped(snapshot.costOf(tool.name))} chars`,
    ...(snapshot.active.has(tool.name) ? ["active"] : []),
  ];
  return `${tool.name} (${facts.join(", ")})${obstacle ? ` ${obstacle}` : `: ${excerpt(tool.description, room)}`}`;
}

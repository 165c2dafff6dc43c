import { toolsetFor } from "../policy/catalog.ts";
import type { ToolState } from "../policy/drift.ts";
import { toolState } from "../policy/drift.ts";
import { shortNames } from "../policy/names.ts";
import { decisionOf } from "../policy/resolve.ts";
import { type JudgedSkill, SKILL_PREFIX } from "../policy/skills.ts";
import { isMcpResourceTool } from "../policy/tool.ts";
import type { Toolset, ToolsetState } from "../policy/toolset.ts";
import { labelled } from "../util/text.ts";
import type { Snapshot } from "./snapshot.ts";

/** The toolsets, single tools and skills that move, by the state that they get. */
export type Changes = Readonly<Record<ToolsetState, readonly string[]>>;

export function changesBetween(before: Snapshot, after: Snapshot): Changes {
  const { catalog } = before;
  const names = shortNames(catalog);
  const changes: Record<ToolsetState, string[]> = { on: [], auto: [], off: [] };
  const moved = new Map<Toolset | undefined, ToolsetState>();
  for (const toolset of catalog.toolsets.values()) {
    const { state } = decisionOf(after, toolset);
    if (state === decisionOf(before, toolset).state) continue;
    moved.set(toolset, state);
    changes[state].push(names.get(toolset.id) ?? toolset.id);
  }
  for (const [name, tool] of catalog.tools) {
    const [was, is] = [toolState(before, name), toolState(after, name)];
    const state = stateOf(is);
    if (stateOf(was) !== state && !isMcpResourceTool(tool) && moved.get(toolsetFor(catalog, name)) !== state)
      changes[state].push(name);
  }
  for (const { name, state } of movedSkills(before, after)) changes[state].push(SKILL_PREFIX + name);
  return changes;
}

export function movedSkills(before: Snapshot, after: Snapshot): JudgedSkill[] {
  const states = new Map(before.skills.map(({ name, state }) => [name, state]));
  return after.skills.filter(({ name, state }) => (states.get(name) ?? state) !== state);
}

/** The one of the three states that a tool's comes to. */
export function stateOf(state: ToolState): ToolsetState {
  return state === "active" || state === "scripts"
    ? "on"
    : state === "on-demand" || state === "borrowed"
      ? "auto"
      : "off";
}

export function describeChanges({ on, auto, off }: Changes, separator: string, most?: number): string {
  return [labelled("Off", off, most), labelled("On demand", auto, most), labelled("On", on, most)]
    .filter(Boolean)
    .join(separator);
}

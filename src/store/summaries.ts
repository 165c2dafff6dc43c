import { CODEMODE_TOOL } from "../cost/codemode.ts";
import type { Pricer } from "../cost/pricer.ts";
import { adapterServers, SERVER_PREFIX, serverNamedBy } from "../policy/adapter-servers.ts";
import { type ToolState, toolState } from "../policy/drift.ts";
import { excludedFrom } from "../policy/narrowing.ts";
import type { Policy } from "../policy/resolve.ts";
import { decisionOf } from "../policy/resolve.ts";
import type { Tier } from "../policy/tiers.ts";
import { ruleReader, stateSetBy } from "../policy/tool-rules.ts";
import type { Toolset, ToolsetState } from "../policy/toolset.ts";
import { by } from "../util/lists.ts";
import { onceFor } from "../util/once-for.ts";
import { stateOf } from "./changes.ts";
import type { Snapshot } from "./snapshot.ts";

// `--json` prints these, so their fields are a promise.

export interface ToolSummary {
  readonly name: string;
  readonly state: ToolState;
  /** A command tool counts as active while scripts can call it. */
  readonly active: boolean;
  /** What it costs while it is declared. */
  readonly chars: number;
}

export interface ToolsetSummary {
  readonly id: string;
  readonly label: string;
  readonly kind: string;
  readonly state: ToolsetState;
  /** What its tools come to: `state`, unless rules or a read-only profile leave none of them so. */
  readonly effective: ToolsetState;
  readonly decidedBy: Tier;
  /** On, but some of its tools are off or kept out. Or off, but for those that stand in for a built-in. */
  readonly partial: boolean;
  /** What Pi's command line is known to keep out of it. */
  readonly excluded: readonly string[];
  readonly requires: readonly string[];
  /** How many of its tools are active, and what those cost. */
  readonly active: number;
  readonly chars: number;
  /** What it costs when all of it is on. */
  readonly fullChars: number;
  readonly tools: readonly ToolSummary[];
  /** Only scripts and `tool_search` reach it. */
  readonly scriptOnly: boolean;
  /** Those of pi-mcp-adapter, if this is its toolset. */
  readonly servers?: readonly ServerSummary[];
}

interface ServerSummary {
  readonly name: string;
  readonly state: ToolsetState;
  readonly tools: readonly string[];
}

export function summarizeTool(snapshot: Snapshot, name: string): ToolSummary {
  const { catalog, active } = snapshot;
  const state = toolState(snapshot, name);
  const isCallable = state === "scripts" && catalog.ownerOf.get(name)?.isScripted === true && active.has(CODEMODE_TOOL);
  return { name, state, active: active.has(name) || isCallable, chars: snapshot.costOf(name) };
}

export function summarizeToolset(snapshot: Snapshot, toolset: Toolset): ToolsetSummary {
  const { id, label, kind, requires } = toolset;
  const { state, tier } = decisionOf(snapshot, toolset);
  const tools = toolset.tools.map((name) => summarizeTool(snapshot, name));
  const active = tools.filter((tool) => tool.active);
  const wakeable = tools.filter((tool) => tool.active || toolset.isScripted || snapshot.expected.has(tool.name));
  const excluded = excludedFrom(snapshot, toolset);
  const partial =
    state === "off"
      ? tools.some((tool) => tool.state !== "off")
      : excluded.length > 0 ||
        tools.some((tool) => tool.state === "off" || (state === "on" && snapshot.onDemand.has(tool.name)));
  const counts = { active: active.length, chars: totalChars(active), fullChars: totalChars(wakeable) };
  const scriptOnly = toolset.isScriptOnly === true;
  return {
    id,
    label,
    kind,
    state,
    effective: partial ? effectiveState(state, tools) : state,
    decidedBy: tier,
    partial,
    excluded,
    requires,
    ...counts,
    tools,
    scriptOnly,
    ...serversOf(snapshot, toolset),
  };
}

function effectiveState(state: ToolsetState, tools: readonly ToolSummary[]): ToolsetState {
  const states = new Set(tools.map((tool) => stateOf(tool.state)));
  if (state === "off" || states.has("on")) return state;
  return states.has("auto") ? "auto" : "off";
}

function serversOf(policy: Policy, toolset: Toolset): Pick<ToolsetSummary, "servers"> {
  const { adapter, ownerOf } = policy.catalog;
  if (!adapter || ownerOf.get(adapter.sample.name) !== toolset) return {};
  const inherited = decisionOf(policy, toolset).state;
  const servers = [...adapterServers(adapter, policy.rules)].map(([name, tools]): ServerSummary => {
    const rule = ruleReader(policy.rules.filter(({ pattern }) => serverNamedBy(pattern)))("", SERVER_PREFIX + name);
    const decides = rule && inherited !== "off" && (!rule.enabled || rule.mode);
    const isBarred = policy.barred.has(adapter.sample.name) && tools.every((tool) => policy.barred.has(tool));
    return { name, state: isBarred ? "off" : decides ? stateSetBy(rule) : inherited, tools };
  });
  return { servers: servers.sort(by("name")) };
}

/** Every toolset, by id: Pi's own order changes with the order in which MCP servers connect. */
export function selectToolsets(snapshot: Snapshot): ToolsetSummary[] {
  return [...summariesOf(snapshot)(snapshot.pricer())];
}

/** The screen asks at every opening. Of all that a summary holds, only its costs can change while a snapshot lasts. */
const summariesOf = onceFor((snapshot: Snapshot) =>
  onceFor((_pricer: Pricer): readonly ToolsetSummary[] => {
    const toolsets = [...snapshot.catalog.toolsets.values()].sort(by("id"));
    return toolsets.map((toolset) => summarizeToolset(snapshot, toolset));
  }),
);

export function totalChars(items: readonly { readonly chars: number }[]): number {
  return items.reduce((sum, { chars }) => sum + chars, 0);
}

import { type LiveState, toolState } from "../../policy/drift.ts";
import { shortNames } from "../../policy/names.ts";
import type { Policy } from "../../policy/resolve.ts";
import { decisionOf } from "../../policy/resolve.ts";
import type { Tool } from "../../policy/tool.ts";
import { MCP_RESOURCE_TOOLS } from "../../policy/tool.ts";
import { isConnecting, type Toolset } from "../../policy/toolset.ts";
import { by } from "../../util/lists.ts";

/** An on-demand toolset, with those of its tools that can be borrowed or are on loan. */
export interface OnDemand {
  readonly toolset: Toolset;
  /** What the model calls it. */
  readonly name: string;
  readonly tools: readonly Tool[];
}

/** Sorted by name throughout: Pi's own order is that in which MCP servers happened to connect. */
export function onDemandToolsets(live: LiveState): OnDemand[] {
  const onDemand = [...live.catalog.toolsets.values()].filter((toolset) => hasOnDemand(live, toolset));
  if (onDemand.length === 0) return [];
  const names = shortNames(live.catalog);
  return onDemand
    .map((toolset) => ({ toolset, name: names.get(toolset.id) ?? toolset.id, tools: lendableTools(live, toolset) }))
    .filter(({ toolset, tools }) => tools.length > 0 || isConnecting(toolset))
    .sort(by("name"));
}

/** Of an on-demand toolset. Leaves out what a rule switches off, what its owner keeps asleep and what Pi excludes. */
export function lendableTools(live: LiveState, { tools }: Pick<Toolset, "tools">): Tool[] {
  return tools
    .filter((name) => isLendable(live, name))
    .flatMap((name) => live.catalog.tools.get(name) ?? [])
    .sort(by("name"));
}

/** It is on demand, or a rule has put some of its tools there. */
export function hasOnDemand(policy: Policy, toolset: Toolset): boolean {
  if (decisionOf(policy, toolset).state === "auto") return true;
  return policy.onDemand.size > 0 && toolset.tools.some((name) => policy.onDemand.has(name));
}

/** One that another extension has taken away counts, so that the index and the cache outlast a plan mode. */
function isLendable(live: LiveState, name: string): boolean {
  return live.onDemand.has(name) && ["on-demand", "borrowed", "missing"].includes(toolState(live, name));
}

/** Pi's resource tools, while they are on demand. They belong to no toolset. */
export function lendableResourceTools(live: LiveState): Tool[] {
  return lendableTools(live, { tools: MCP_RESOURCE_TOOLS });
}

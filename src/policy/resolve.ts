import type { Catalog } from "./catalog.ts";
import type { Ledger } from "./ledger.ts";
import { isLent } from "./loans.ts";
import type { Pins } from "./pins.ts";
import { type Verdict, verdictReader } from "./tiers.ts";
import { BUILT_IN_NAMES, isBuiltIn, isDeclarable, isMcpResourceTool, TOOLBOX_TOOL, type Tool } from "./tool.ts";
import { ruledOut, type TieredRule } from "./tool-rules.ts";
import type { Toolset, ToolsetState } from "./toolset.ts";
import { mcpIdentity, mcpServerName } from "./toolset-ids.ts";

export interface PolicyInput {
  readonly catalog: Catalog;
  readonly ledger: Ledger;
  readonly pins: Pins;
}

export interface Decision extends Verdict {
  /** The state as stored. It differs from `state` only where on demand reads as on, for want of `toolbox`. */
  readonly chosen: ToolsetState;
}

/** Why a tool must stay out of requests: its toolset is off, it is off by its own name, or it waits to be borrowed. */
export type Mask = "toolset" | "rule" | "on-demand";

/** What the model may see. */
export interface Policy extends PolicyInput {
  readonly decisions: ReadonlyMap<string, Decision>;
  readonly rules: readonly TieredRule[];
  readonly masked: ReadonlyMap<string, Mask>;
  /** The tools that are on demand, whether or not they are on loan. */
  readonly onDemand: ReadonlySet<string>;
}

/** The one rule, which docs/concepts.md states in words. */
export function resolve({ catalog, ledger, pins }: PolicyInput): Policy {
  const verdictsOf = verdictReader(ledger, pins);
  const canLend = catalog.internalTools.has(TOOLBOX_TOOL);
  const decisions = new Map<string, Decision>();
  for (const toolset of catalog.known.values()) {
    const [verdict] = verdictsOf(toolset);
    const readsAsOn = verdict.state === "auto" && (!canLend || toolset.isScripted);
    decisions.set(toolset.id, { ...verdict, chosen: verdict.state, state: readsAsOn ? "on" : verdict.state });
  }

  const rules: TieredRule[] = [
    ...pins.global.rules.map((rule) => ({ ...rule, tier: "global" as const })),
    ...pins.project.rules.map((rule) => ({ ...rule, tier: "project" as const })),
    ...ledger.rules.map((rule) => ({ ...rule, tier: "session" as const })),
  ];

  const isRuledOut = ruledOut(rules);
  const resourceStates = new Set(catalog.resourceServers.map((server) => serverState({ decisions }, server)));
  const hasNoResources = resourceStates.size === 1 && resourceStates.has("off");
  const lendsResources = resourceStates.has("auto") && resourceStates.isSubsetOf(new Set(["auto", "off"]));
  const isOff = (toolset: Toolset): boolean =>
    (decisions.get(toolset.id) ?? verdictsOf(toolset).find(({ tier }) => tier !== "focus"))?.state === "off";
  const maskOf = (tool: Tool): Mask | undefined => {
    const { name } = tool;
    if (isMcpResourceTool(tool))
      return hasNoResources ? "toolset" : lendsResources && isDeclarable(tool) ? "on-demand" : undefined;
    if (isBuiltIn(tool)) return ledger.withheld.includes(name) ? "rule" : undefined;
    const owner = catalog.ownerOf.get(name);
    const decision = owner && decisions.get(owner.id);
    const state = decision?.keepBuiltIns && BUILT_IN_NAMES.has(name) ? "on" : decision?.state;
    if (state === "off" || catalog.companionOf.get(name)?.every(isOff)) return "toolset";
    if (isRuledOut(name)) return "rule";
    return state === "auto" && isDeclarable(tool) ? "on-demand" : undefined;
  };
  const masked = new Map<string, Mask>();
  const onDemand = new Set<string>();
  for (const tool of catalog.tools.values()) {
    const mask = maskOf(tool);
    if (mask === "on-demand") onDemand.add(tool.name);
    if (mask && !(mask === "on-demand" && isLent(ledger.loans, tool.name))) masked.set(tool.name, mask);
  }

  const hasOnDemand = catalog.toolsets.keys().some((id) => decisions.get(id)?.state === "auto");
  if (canLend && !hasOnDemand) masked.set(TOOLBOX_TOOL, "toolset");
  return { catalog, ledger, pins, decisions, rules, masked, onDemand };
}

export function decisionOf({ decisions }: Policy, toolset: Toolset): Decision {
  const state = toolset.defaultEnabled ? "on" : "off";
  return decisions.get(toolset.id) ?? { tier: "default", state, chosen: state };
}

/** `server` may be spelled as in `mcp.json`. */
export function isServerOff(policy: Pick<Policy, "decisions">, server: string): boolean {
  return serverState(policy, server) === "off";
}

function serverState({ decisions }: Pick<Policy, "decisions">, server: string): ToolsetState | undefined {
  return decisions.get(mcpIdentity(mcpServerName(server)).id)?.state;
}

/** The toolset whose toggle ends a tool's loan. Pi's resource tools have none, and go with a server that they reach. */
export function lenderOf(policy: Policy, tool: string): Toolset | undefined {
  const { catalog, onDemand } = policy;
  if (catalog.ownerOf.has(tool) || !onDemand.has(tool)) return catalog.ownerOf.get(tool);
  const server = catalog.resourceServers.toSorted().find((server) => serverState(policy, server) === "auto");
  return catalog.known.get(mcpIdentity(mcpServerName(server ?? "")).id);
}

import { isPattern } from "../util/pattern.ts";
import { adapterServers, SERVER_PREFIX } from "./adapter-servers.ts";
import type { Catalog } from "./catalog.ts";
import type { Ledger } from "./ledger.ts";
import { isLent } from "./loans.ts";
import type { Pins } from "./pins.ts";
import { profileRules } from "./profile.ts";
import { type Verdict, verdictReader } from "./tiers.ts";
import {
  BUILT_IN_NAMES,
  isBuiltIn,
  isDeclarable,
  isLowRisk,
  isMcpResourceTool,
  PI_DEFAULT_TOOLS,
  providersAccept,
  SCRIPT_ROUTES,
  TOOLBOX_TOOL,
  type Tool,
} from "./tool.ts";
import type { ToolRule } from "./tool-rules.ts";
import { namesBuiltIn, ruleReader, type TieredRule } from "./tool-rules.ts";
import type { Toolset, ToolsetState } from "./toolset.ts";
import { mcpIdentity, mcpServerName } from "./toolset-ids.ts";

export interface PolicyInput {
  readonly catalog: Catalog;
  readonly ledger: Ledger;
  readonly pins: Pins;
  /** Patterns of the tools that the user's own settings count as read-only. */
  readonly lowRisk?: readonly string[];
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
  /** Tools that Pi leaves inactive by itself, and that a rule asks for. */
  readonly raised: readonly string[];
  /** The masked tools that are off because the profile is read-only. */
  readonly barred: ReadonlySet<string>;
}

/** The one rule, which docs/concepts.md states in words. */
export function resolve({ catalog, ledger, pins, lowRisk }: PolicyInput): Policy {
  const verdictsOf = verdictReader({ catalog, ledger, pins });
  const hasToolbox = catalog.internalTools.has(TOOLBOX_TOOL);
  const decisions = new Map<string, Decision>();
  for (const toolset of catalog.known.values()) {
    const [verdict] = verdictsOf(toolset);
    const readsAsOn = verdict.state === "auto" && (!hasToolbox || toolset.isScripted || toolset.isScriptOnly);
    decisions.set(toolset.id, { ...verdict, chosen: verdict.state, state: readsAsOn ? "on" : verdict.state });
  }

  const tiered = (tier: TieredRule["tier"], rules: readonly ToolRule[]): TieredRule[] =>
    rules.map((rule) => ({ ...rule, tier }));
  const profile = ledger.profile?.definition ?? {};
  const chosen = [...tiered("profile", profileRules(profile)), ...tiered("session", ledger.rules)];
  const rules = [...tiered("global", pins.global.rules), ...tiered("project", pins.project.rules), ...chosen];
  const ruleFor = toolRuleReader(catalog, rules);
  const exceptionFor = ruleReader(chosen.filter(({ pattern }) => !isPattern(pattern)));
  // Pi's ways to other tools stay, as each call that they make is judged by itself.
  const isBarred = (tool: Tool): boolean =>
    profile.readOnly === true &&
    !isLowRisk(lowRisk, tool) &&
    !exceptionFor(tool.name)?.enabled &&
    !(isBuiltIn(tool) && SCRIPT_ROUTES.includes(tool.name));

  const resourceStates = new Set(catalog.resourceServers.map((server) => serverState({ decisions }, server) ?? "on"));
  const resourceState =
    resourceStates.size === 0 || resourceStates.has("on") ? "on" : resourceStates.has("auto") ? "auto" : "off";
  const inheritedBy = (tool: Tool): ToolsetState => {
    if (isMcpResourceTool(tool)) return resourceState;
    const owner = catalog.ownerOf.get(tool.name);
    const decision = owner && decisions.get(owner.id);
    if (decision) return decision.keepBuiltIns && BUILT_IN_NAMES.has(tool.name) ? "on" : decision.state;
    return catalog.companionOf.get(tool.name)?.every(({ id }) => decisions.get(id)?.state === "off") ? "off" : "on";
  };

  const masked = new Map<string, Mask>();
  const [onDemand, barred, raised] = [new Set<string>(), new Set<string>(), [] as string[]];
  for (const tool of catalog.tools.values()) {
    const [{ name }, inherited, rule, builtIn] = [tool, inheritedBy(tool), ruleFor(tool), isBuiltIn(tool)];
    const mayWait = hasToolbox && !ledger.focus && !builtIn;
    if (inherited === "off") masked.set(name, "toolset");
    else if (rule ? !rule.enabled : builtIn && ledger.withheld.includes(name)) masked.set(name, "rule");
    else if (isBarred(tool)) barred.add(name);
    else if (!isDeclarable(tool)) {
      if (rule?.mode === "always" && !catalog.ownerOf.get(name)?.isScripted && providersAccept(tool)) raised.push(name);
    } else if (rule?.mode !== "always" && (inherited === "auto" || (rule?.mode === "auto" && mayWait))) {
      onDemand.add(name);
      if (!isLent(ledger.loans, name)) masked.set(name, "on-demand");
    } else if (builtIn && rule && rule.mode !== "auto") raised.push(name);
  }
  for (const name of barred) masked.set(name, "rule");

  const hasOnDemand = onDemand.size > 0 || catalog.toolsets.keys().some((id) => decisions.get(id)?.state === "auto");
  if (hasToolbox && !hasOnDemand) masked.set(TOOLBOX_TOOL, "toolset");
  return { catalog, ledger, pins, lowRisk, decisions, rules, masked, onDemand, raised, barred };
}

/** Finds the rule that decides a tool. */
export function toolRuleReader(catalog: Catalog, rules: readonly TieredRule[]): (tool: Tool) => TieredRule | undefined {
  const read = ruleReader(rules);
  const servers = [...adapterServers(catalog.adapter, rules)];
  const aliases = new Map(servers.flatMap(([server, tools]) => tools.map((name) => [name, SERVER_PREFIX + server])));
  return (tool) =>
    isBuiltIn(tool) ? rules.findLast((rule) => namesBuiltIn(rule, tool.name)) : read(tool.name, aliases.get(tool.name));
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

/** The state that the choices give a tool, whatever is on loan. Undefined where it is left as Pi has it. */
export function chosenState({ catalog, masked, onDemand, raised }: Policy, name: string): ToolsetState | undefined {
  if (onDemand.has(name)) return "auto";
  if (masked.has(name)) return "off";
  const tool = catalog.tools.get(name);
  const isOnAnyway =
    tool && isDeclarable(tool) && (!isBuiltIn(tool) || isMcpResourceTool(tool) || PI_DEFAULT_TOOLS.includes(name));
  return isOnAnyway || raised.includes(name) ? "on" : undefined;
}

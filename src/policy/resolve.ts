// Decides what the model may see, and says why: first each toolset, then each tool. docs/concepts.md states it in words.
import { isPattern } from "../util/pattern.ts";
import { adapterServers, SERVER_PREFIX } from "./adapter-servers.ts";
import type { Catalog } from "./catalog.ts";
import type { Ledger } from "./ledger.ts";
import { isLent } from "./loans.ts";
import type { Pins } from "./pins.ts";
import { profileRules, READING_TOOLS } from "./profile.ts";
import { type JudgedSkill, judgeSkills, readsSkills } from "./skills.ts";
import { packagedVerdict, type Verdict, type Verdicts, verdictReader } from "./tiers.ts";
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

/** A toolset's state, and the tier that gave it. */
export interface Decision extends Verdict {
  /** The state as stored. It differs from `state` only where on demand reads as on. */
  readonly chosen: ToolsetState;
  readonly verdicts: Verdicts;
}

/** What becomes of one tool, and why. */
export interface Judgement {
  readonly outcome: "off" | "on-demand" | "raised" | "unchanged";
  /**
   * - `toolset`: the tool follows its toolset. One of Pi's resource tools follows the servers.
   * - `stand-in`: the tool replaces a built-in, so a bulk command left it on.
   * - `rule`: a tool rule decides.
   * - `withheld`: the tool is Pi's own, and the extension's tool that replaced it was off.
   */
  readonly cause: "toolset" | "stand-in" | "rule" | "withheld";
  /** The last rule that matches the tool, whether or not it decides. */
  readonly rule: TieredRule | undefined;
}

/** Why a tool must stay out of requests: its toolset is off, it is off by its own name, or it waits to be borrowed. */
export type Mask = "toolset" | "rule" | "on-demand";

export interface Policy extends PolicyInput {
  /** By toolset id. */
  readonly decisions: ReadonlyMap<string, Decision>;
  /** Weakest first. */
  readonly rules: readonly TieredRule[];
  /** Judges a tool by the user's choices. A read-only profile may still bar it, and a loan may unmask it. */
  readonly judge: (tool: Tool) => Judgement;
  /** The tools that must stay out of requests. */
  readonly masked: ReadonlyMap<string, Mask>;
  /** The tools that are on demand, whether or not they are on loan. */
  readonly onDemand: ReadonlySet<string>;
  /** The tools that Pi leaves inactive by itself, and that a rule asks for. */
  readonly raised: readonly string[];
  /** The masked tools that are off only because the profile is read-only. */
  readonly barred: ReadonlySet<string>;
  /** The tools that may write, and that an exception to a read-only profile lets through. */
  readonly excepted: readonly string[];
  /** In the order of the prompt. */
  readonly skills: readonly JudgedSkill[];
}

export function resolve(input: PolicyInput): Policy {
  const { catalog, ledger, pins, lowRisk } = input;
  const decisions = decideToolsets(input);
  const rules = rulesInForce(input);
  const judge = toolJudge(input, decisions, rules);
  const barOf = readOnlyBar(input, rules);

  const masked = new Map<string, Mask>();
  const onDemand = new Set<string>();
  const raised: string[] = [];
  const barred = new Set<string>();
  const excepted: string[] = [];
  for (const tool of catalog.tools.values()) {
    const { outcome, cause } = judge(tool);
    const bar = outcome === "off" ? undefined : barOf(tool);
    if (bar === "excepted" && !READING_TOOLS.includes(tool.name)) excepted.push(tool.name);
    if (outcome === "off") masked.set(tool.name, cause === "toolset" ? "toolset" : "rule");
    else if (bar === "barred") barred.add(tool.name);
    else if (outcome === "raised") raised.push(tool.name);
    else if (outcome === "on-demand") {
      onDemand.add(tool.name);
      if (!isLent(ledger.loans, tool.name)) masked.set(tool.name, "on-demand");
    }
  }
  for (const name of barred) masked.set(name, "rule");

  const hasOnDemand = onDemand.size > 0 || catalog.toolsets.keys().some((id) => decisions.get(id)?.state === "auto");
  const skills = judgeSkills(catalog.skills, rules, hasToolbox(catalog));
  const findsSkills = skills.some(({ state }) => state === "auto") && readsSkills({ has: (name) => !masked.has(name) });
  if (hasToolbox(catalog) && !hasOnDemand && !findsSkills) masked.set(TOOLBOX_TOOL, "toolset");
  const ofTools = { judge, masked, onDemand, raised, barred, excepted };
  return { catalog, ledger, pins, lowRisk, decisions, rules, ...ofTools, skills };
}

function hasToolbox({ internalTools }: Catalog): boolean {
  return internalTools.has(TOOLBOX_TOOL);
}

function decideToolsets(input: PolicyInput): Policy["decisions"] {
  const verdictsOf = verdictReader(input);
  const decisions = new Map<string, Decision>();
  for (const toolset of input.catalog.known.values()) {
    const verdicts = verdictsOf(toolset);
    const chosen = verdicts[0].state;
    const canWait = hasToolbox(input.catalog) && !toolset.isScripted && !toolset.isScriptOnly;
    const state = chosen === "auto" && !canWait ? "on" : chosen;
    decisions.set(toolset.id, { ...verdicts[0], state, chosen, verdicts });
  }
  return decisions;
}

function rulesInForce({ ledger, pins }: PolicyInput): TieredRule[] {
  const tiers = [
    ["global", pins.global.rules],
    ["project", pins.project.rules],
    ["profile", profileRules(ledger.profile?.definition ?? {})],
    ["session", ledger.rules],
  ] as const;
  return tiers.flatMap(([tier, rules]) => rules.map((rule) => ({ ...rule, tier })));
}

function toolJudge(
  { catalog, ledger }: PolicyInput,
  decisions: Policy["decisions"],
  rules: Policy["rules"],
): Policy["judge"] {
  const ruleFor = toolRuleReader(catalog, rules);
  const ofResources = resourceState(catalog, decisions);
  const rulesCanLower = hasToolbox(catalog) && !ledger.focus;
  const unownedState = (tool: Tool): ToolsetState => {
    if (isMcpResourceTool(tool)) return ofResources;
    return catalog.companionOf.get(tool.name)?.every(({ id }) => decisions.get(id)?.state === "off") ? "off" : "on";
  };

  return (tool) => {
    const rule = ruleFor(tool);
    const builtIn = isBuiltIn(tool);
    const owner = catalog.ownerOf.get(tool.name);
    const decision = owner && decisions.get(owner.id);
    const standsIn = decision?.keepBuiltIns && BUILT_IN_NAMES.has(tool.name);
    const inherited = standsIn ? "on" : (decision?.state ?? unownedState(tool));

    if (inherited === "off") return { outcome: "off", cause: "toolset", rule };
    if (rule && !rule.enabled) return { outcome: "off", cause: "rule", rule };
    if (!rule && builtIn && ledger.withheld.includes(tool.name)) return { outcome: "off", cause: "withheld", rule };
    if (rule?.mode === "always") {
      const needsRaising = isDeclarable(tool) ? builtIn : !owner?.isScripted && providersAccept(tool);
      return { outcome: needsRaising ? "raised" : "unchanged", cause: standsIn ? "stand-in" : "rule", rule };
    }
    const cause = standsIn ? "stand-in" : builtIn && rule ? "rule" : "toolset";
    if (!isDeclarable(tool)) return { outcome: "unchanged", cause, rule };
    if (rule?.mode === "auto" && rulesCanLower && !builtIn) return { outcome: "on-demand", cause: "rule", rule };
    if (inherited === "auto") return { outcome: "on-demand", cause, rule };
    return { outcome: builtIn && rule && !rule.mode ? "raised" : "unchanged", cause, rule };
  };
}

/** Pi's resource tools take the highest state among the servers that they reach. */
function resourceState({ resourceServers }: Catalog, decisions: Policy["decisions"]): ToolsetState {
  const states = new Set(resourceServers.map((server) => serverState({ decisions }, server) ?? "on"));
  if (states.size === 0 || states.has("on")) return "on";
  return states.has("auto") ? "auto" : "off";
}

/** A read-only profile bars a tool that may write, unless the profile or the session names that very tool. */
function readOnlyBar(
  { ledger, lowRisk }: PolicyInput,
  rules: Policy["rules"],
): (tool: Tool) => "barred" | "excepted" | undefined {
  if (!ledger.profile?.definition.readOnly) return () => undefined;
  const exceptions = rules.filter(
    ({ tier, pattern }) => (tier === "profile" || tier === "session") && !isPattern(pattern),
  );
  const exceptionFor = ruleReader(exceptions);
  return (tool) => {
    // Pi's routes to other tools stay, because we judge each call that they make.
    const isRoute = isBuiltIn(tool) && SCRIPT_ROUTES.includes(tool.name);
    if (isRoute || isLowRisk(lowRisk, tool)) return undefined;
    return exceptionFor(tool.name)?.enabled ? "excepted" : "barred";
  };
}

/** Finds the last of these rules that matches a tool. */
export function toolRuleReader(catalog: Catalog, rules: readonly TieredRule[]): (tool: Tool) => TieredRule | undefined {
  const read = ruleReader(rules);
  const servers = [...adapterServers(catalog.adapter, rules)];
  const aliases = new Map(servers.flatMap(([server, tools]) => tools.map((name) => [name, SERVER_PREFIX + server])));
  return (tool) =>
    isBuiltIn(tool) ? rules.findLast((rule) => namesBuiltIn(rule, tool.name)) : read(tool.name, aliases.get(tool.name));
}

export function decisionOf({ decisions }: Policy, toolset: Toolset): Decision {
  const decision = decisions.get(toolset.id);
  if (decision) return decision;
  const verdict = packagedVerdict(toolset);
  return { ...verdict, chosen: verdict.state, verdicts: [verdict] };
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

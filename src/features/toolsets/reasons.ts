// Puts into words the reasons that `resolve` gives, and adds those that only Pi's live state shows.
import { toolsetFor } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import { decisionOf, type Judgement, resolve, toolRuleReader } from "../../policy/resolve.ts";
import { isSkillRule, type JudgedSkill, SKILL_PREFIX } from "../../policy/skills.ts";
import type { Tier, Verdict } from "../../policy/tiers.ts";
import { isBuiltIn, TOOLBOX_TOOL, type Tool } from "../../policy/tool.ts";
import { ruleMatches, stateSetBy, type TieredRule } from "../../policy/tool-rules.ts";
import { STATE_WORDS, type Toolset, type ToolsetState } from "../../policy/toolset.ts";
import { selectLoans, timeLeft } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { summarizeToolset } from "../../store/summaries.ts";
import { listed, localTime, plural, quoted } from "../../util/text.ts";

/** A rule that has a say in whether the model sees something. `why --json` prints these. */
export interface Reason {
  readonly rule: Tier | "tool-rule" | "loan" | "owner" | "drift" | "--tools" | "name-clash" | "exposure" | "built-in";
  readonly state: ToolsetState;
  readonly text: string;
  /** When a toggle was made, the file that holds a pin, and a tool rule's pattern. */
  readonly at?: string;
  readonly path?: string;
  readonly pattern?: string;
}

/** Strongest first: the first decides, and overrides the rest. */
export type Reasons = readonly [Reason, ...Reason[]];

export function toolsetReasons(snapshot: Snapshot, toolset: Toolset): Reasons {
  const chosen = chosenReasons(snapshot, toolset);
  if (isBarred(snapshot, toolset)) return [readOnlyReason(snapshot, "leaves none of its tools on"), ...chosen];
  const patterns = overrulingPatterns(snapshot, toolset);
  if (patterns.length === 0) return chosen;
  const { effective: state } = summarizeToolset(snapshot, toolset);
  const rules = `${patterns.length === 1 ? "the tool rule" : "the tool rules"} ${listed(patterns.map(quoted))}`;
  const outcome = state === "off" ? "all of its tools are off" : "none of its tools is declared";
  return [{ rule: "tool-rule", state, text: `${outcome}, by ${rules}` }, ...chosen];
}

/** The patterns of the rules that leave no tool of a toolset in the state that was chosen for it. */
export function overrulingPatterns(snapshot: Snapshot, toolset: Toolset): string[] {
  if (snapshot.rules.length === 0) return [];
  const { state, effective } = summarizeToolset(snapshot, toolset);
  if (effective === state) return [];
  const patterns = toolset.tools.flatMap((name) => {
    const tool = snapshot.catalog.tools.get(name);
    const { cause, rule } = tool ? snapshot.judge(tool) : {};
    return cause === "rule" && rule ? rule.pattern : [];
  });
  return [...new Set(patterns)];
}

/** Whether a read-only profile makes the list show a toolset as off, though it was not switched off. */
export function isBarred(snapshot: Snapshot, toolset: Toolset): boolean {
  if (!toolset.tools.some((name) => snapshot.barred.has(name))) return false;
  const { state, effective } = summarizeToolset(snapshot, toolset);
  return state !== "off" && effective === "off";
}

function chosenReasons(snapshot: Snapshot, toolset: Toolset): Reasons {
  const [first, ...rest] = decisionOf(snapshot, toolset).verdicts;
  const reasons: Reasons = [verdictReason(snapshot, first), ...rest.map((verdict) => verdictReason(snapshot, verdict))];
  return first.state === "auto" ? unlessToolboxIsAbsent(snapshot, reasons) : reasons;
}

function unlessToolboxIsAbsent({ catalog }: Snapshot, reasons: Reasons): Reasons {
  if (catalog.internalTools.has(TOOLBOX_TOOL)) return reasons;
  const isTaken = catalog.tools.has(TOOLBOX_TOOL);
  const cause = isTaken ? "another extension has a tool named toolbox" : "--tools leaves out toolbox";
  const text = `${cause}, so on demand reads as on`;
  return [{ rule: isTaken ? "name-clash" : "--tools", state: "on", text }, ...reasons];
}

export function toolReasons(snapshot: Snapshot, tool: Tool): Reasons {
  const { catalog } = snapshot;
  const judgement = snapshot.judge(tool);
  const follows = judgement.outcome === "off" && judgement.cause === "toolset";
  const owner = follows ? toolsetFor(catalog, tool.name) : catalog.ownerOf.get(tool.name);
  const inherited: Reasons = owner ? chosenReasons(snapshot, owner) : [unownedReason(snapshot, tool, judgement)];
  const matching = snapshot.rules.filter((rule) => toolRuleReader(catalog, [rule])(tool)).reverse();
  const [last, ...earlier] = matching.map((rule) => ruleReason(snapshot, rule));
  const isLeftOn = owner ? inherited[0].state === "on" : !follows;
  // A plain "on" leaves a tool to its toolset, and yet the user should hear that it undid an "off".
  const undoesOff = isLeftOn && earlier.some(({ state }) => state === "off");
  const chosen: Reasons =
    last && (judgement.cause === "rule" || undoesOff)
      ? [last, ...earlier, ...inherited]
      : [...inherited, ...(last ? [last] : []), ...earlier];
  const overruling = overrulingReason(snapshot, tool, judgement);
  return overruling ? [overruling, ...chosen] : chosen;
}

export function skillReasons(snapshot: Snapshot, { name, isManual }: JudgedSkill): Reasons {
  const matching = snapshot.rules.filter((rule) => isSkillRule(rule) && ruleMatches(rule.pattern, SKILL_PREFIX + name));
  const byDefault: Reason = { rule: "default", state: "on", text: "Pi puts every skill that it finds in the prompt" };
  const [first = byDefault, ...rest] = [...matching.reverse().map((rule) => ruleReason(snapshot, rule)), byDefault];
  const chosen: Reasons = [first, ...rest];
  if (isManual)
    return [{ rule: "owner", state: "off", text: "its file sets disable-model-invocation, so only you can load it" }];
  return first.state === "auto" ? unlessToolboxIsAbsent(snapshot, chosen) : chosen;
}

/** The project's rules and pin that would have a say if it were trusted, strongest first. */
export function untrustedReasons(snapshot: Snapshot, reasonsIn: (trusting: Snapshot) => Reasons): Reason[] {
  const project = snapshot.untrustedPins;
  if (project.choices.size + project.rules.length === 0) return [];
  const policy = resolve({ ...snapshot, pins: { ...snapshot.pins, project } });
  return reasonsIn({ ...snapshot, ...policy }).filter(({ path }) => path === project.path);
}

/** What keeps an allowed tool out, or lets another in. */
function overrulingReason(snapshot: Snapshot, { name }: Tool, { cause }: Judgement): Reason | undefined {
  const state = toolState(snapshot, name);
  if (snapshot.barred.has(name)) return readOnlyReason(snapshot, "this tool may change things");
  const loan = state === "borrowed" && selectLoans(snapshot).find(({ tool }) => tool === name);
  if (loan) {
    const term =
      loan.promptsLeft === null ? timeLeft(loan) : `for ${plural(loan.promptsLeft, "more prompt")} if unused`;
    return { rule: "loan", state: "on", text: `the model borrowed it, ${term}` };
  }
  if (state === "active" && cause === "stand-in")
    return { rule: "built-in", state: "on", text: "it stands in for a tool of Pi's, which bulk commands leave on" };
  if (state === "excluded")
    return { rule: "--tools", state: "off", text: "Pi's --tools or --exclude-tools leaves it out" };
  if (state === "missing") return { rule: "drift", state: "off", text: "another extension deactivated it" };
  if (state !== "dormant" || !snapshot.catalog.ownerOf.has(name)) return undefined;
  return { rule: "owner", state: "off", text: "its owner keeps it dormant" };
}

function readOnlyReason({ ledger }: Snapshot, consequence: string): Reason {
  return {
    rule: "profile",
    state: "off",
    text: `the profile ${ledger.profile?.name} is read-only, and ${consequence}`,
  };
}

function unownedReason(snapshot: Snapshot, tool: Tool, { outcome, cause }: Judgement): Reason {
  const { active, masked, onDemand, expected, ledger } = snapshot;
  const rule = "built-in";
  const state = active.has(tool.name) ? "on" : "off";
  if (!isBuiltIn(tool)) {
    const text =
      state === "on" ? "tool_search or its owner loaded it" : "its exposure leaves it to scripts and tool_search";
    return { rule: "exposure", state, text };
  }
  if (onDemand.has(tool.name)) return { rule, state: "auto", text: "every server with resources is on demand or off" };
  if (outcome === "off" && cause === "toolset")
    return { rule, state: "off", text: "every server with resources is off" };
  if (ledger.withheld.includes(tool.name))
    return { rule, state: "off", text: "an extension's tool of this name was off, and that extension is gone" };
  if (outcome === "raised" || masked.has(tool.name))
    return { rule, state: expected.has(tool.name) ? "on" : "off", text: "it is built into Pi" };
  return { rule, state, text: `it is built into Pi, which has it ${state}` };
}

function verdictReason({ ledger, pins }: Snapshot, { tier, state, at, isBlanket }: Verdict): Reason {
  const word = STATE_WORDS[state];
  if (tier === "default") return { rule: tier, state, text: `the packaged default is ${word}` };
  if (tier === "session")
    return { rule: tier, state, at, text: `a toggle in this session set it ${word}${atTime(at)}` };
  if (tier === "profile") {
    const text = `the profile ${ledger.profile?.name} sets it ${word}${isBlanket ? ' by its "*"' : ""}`;
    return { rule: tier, state, at: ledger.profile?.at, text };
  }
  if (tier === "focus") {
    const focus = ledger.focusLabel ? `focus on ${ledger.focusLabel}` : "focus";
    return { rule: tier, state, at, text: `${focus} ${state === "on" ? "includes it" : "leaves it out"}` };
  }
  const { path } = pins[tier];
  return { rule: tier, state, path, text: `a ${tier} pin sets it ${word}, in ${path}` };
}

function ruleReason({ pins, ledger }: Snapshot, rule: TieredRule): Reason {
  const { pattern, tier, at } = rule;
  const state = stateSetBy(rule);
  const kind = isSkillRule(rule) ? "rule" : "tool rule";
  if (tier === "profile") {
    const text = `the profile ${ledger.profile?.name} sets "${pattern}" ${STATE_WORDS[state]}`;
    return { rule: tier, state, pattern, text };
  }
  const path = tier === "session" ? undefined : pins[tier].path;
  const text = `the ${tier} ${kind} "${pattern}" sets it ${STATE_WORDS[state]}${path ? `, in ${path}` : atTime(at)}`;
  return { rule: "tool-rule", state, pattern, at, path, text };
}

/** Local time, to the minute. */
function atTime(timestamp: string | undefined): string {
  const time = Date.parse(timestamp ?? "");
  if (Number.isNaN(time)) return "";
  const local = localTime(time);
  return ` at ${local.slice(11, 16)} on ${local.slice(0, 10)}`;
}

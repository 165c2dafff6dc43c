import { toolsetFor } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import { decisionOf, toolRuleReader } from "../../policy/resolve.ts";
import { type Tier, type Verdict, verdictReader } from "../../policy/tiers.ts";
import { BUILT_IN_NAMES, isBuiltIn, isMcpResourceTool, TOOLBOX_TOOL, type Tool } from "../../policy/tool.ts";
import { stateSetBy, type TieredRule } from "../../policy/tool-rules.ts";
import { STATE_WORDS, type Toolset, type ToolsetState } from "../../policy/toolset.ts";
import { selectLoans, timeLeft } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { localTime, plural } from "../../util/text.ts";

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
  const [first, ...rest] = verdictReader(snapshot)(toolset);
  const reasons: Reasons = [verdictReason(snapshot, first), ...rest.map((verdict) => verdictReason(snapshot, verdict))];
  if (first.state !== "auto" || snapshot.catalog.internalTools.has(TOOLBOX_TOOL)) return reasons;
  const isTaken = snapshot.catalog.tools.has(TOOLBOX_TOOL);
  const cause = isTaken ? "another extension has a tool named toolbox" : "--tools leaves out toolbox";
  return [
    { rule: isTaken ? "name-clash" : "--tools", state: "on", text: `${cause}, so on demand reads as on` },
    ...reasons,
  ];
}

export function toolReasons(snapshot: Snapshot, tool: Tool): Reasons {
  const follows = snapshot.masked.get(tool.name) === "toolset";
  const owner = follows ? toolsetFor(snapshot.catalog, tool.name) : snapshot.catalog.ownerOf.get(tool.name);
  const inherited = owner ? toolsetReasons(snapshot, owner) : undefined;
  const rules = snapshot.rules
    .filter((rule) => toolRuleReader(snapshot.catalog, [rule])(tool))
    .map((rule) => ruleReason(snapshot, rule))
    .reverse();
  const deciding = toolRuleReader(snapshot.catalog, snapshot.rules)(tool);
  const setsState =
    deciding !== undefined &&
    (deciding.mode === "always" || (snapshot.onDemand.has(tool.name) && deciding.mode === "auto") || isBuiltIn(tool));
  // A plain "on" decides nothing unless it overrules an earlier "off".
  const rulesLead =
    !follows && inherited?.[0].state !== "off" && (setsState || rules.some(({ state }) => state === "off"));
  const ofToolset = inherited ?? [unownedReason(snapshot, tool)];
  const [first = ofToolset[0], ...rest] = rulesLead ? [...rules, ...ofToolset] : [...ofToolset, ...rules];
  const overruling = overrulingReason(snapshot, tool);
  if (overruling) return [overruling, first, ...rest];
  return inherited?.[0].state === "auto" && first.state === "on" && !setsState
    ? [...inherited, ...rules]
    : [first, ...rest];
}

/** The project's rules and pin that would have a say if it were trusted, strongest first. */
export function untrustedReasons(snapshot: Snapshot, subject: Toolset | Tool): Reason[] {
  const project = snapshot.untrustedPins;
  if (project.choices.size + project.rules.length === 0) return [];
  const rules = project.rules.map((rule): TieredRule => ({ ...rule, tier: "project" }));
  const trusting = { ...snapshot, pins: { ...snapshot.pins, project }, rules };
  const reasons = "persistKey" in subject ? toolsetReasons(trusting, subject) : toolReasons(trusting, subject);
  return reasons.filter(({ path }) => path === project.path);
}

/** What keeps an allowed tool out, or lets an on-demand one in. */
function overrulingReason(snapshot: Snapshot, { name }: Tool): Reason | undefined {
  const state = toolState(snapshot, name);
  if (snapshot.barred.has(name)) {
    return {
      rule: "profile",
      state: "off",
      text: `the profile ${snapshot.ledger.profile?.name} is read-only, and this tool does not count as such`,
    };
  }
  const loan = state === "borrowed" && selectLoans(snapshot).find(({ tool }) => tool === name);
  if (loan) {
    const term =
      loan.promptsLeft === null ? timeLeft(loan) : `for ${plural(loan.promptsLeft, "more prompt")} if unused`;
    return { rule: "loan", state: "on", text: `the model borrowed it, ${term}` };
  }
  const owner = snapshot.catalog.ownerOf.get(name);
  if (state === "active" && owner && decisionOf(snapshot, owner).keepBuiltIns && BUILT_IN_NAMES.has(name)) {
    return { rule: "built-in", state: "on", text: "it stands in for a tool of Pi's, which bulk commands leave on" };
  }
  if (state === "excluded")
    return { rule: "--tools", state: "off", text: "Pi's --tools or --exclude-tools leaves it out" };
  if (state === "missing") return { rule: "drift", state: "off", text: "another extension deactivated it" };
  if (state !== "dormant" || !owner) return undefined;
  return { rule: "owner", state: "off", text: "its owner keeps it dormant" };
}

function unownedReason({ active, masked, onDemand, ledger, raised, expected }: Snapshot, tool: Tool): Reason {
  if (onDemand.has(tool.name))
    return { rule: "built-in", state: "auto", text: "every server with resources is on demand or off" };
  if (isBuiltIn(tool) && (masked.get(tool.name) === "toolset" || ledger.withheld.includes(tool.name))) {
    const replaced = "an extension's tool of this name was off, and that extension is gone";
    return {
      rule: "built-in",
      state: "off",
      text: isMcpResourceTool(tool) ? "every server with resources is off" : replaced,
    };
  }
  const state = active.has(tool.name) ? "on" : "off";
  if (isBuiltIn(tool) && (raised.includes(tool.name) || masked.has(tool.name)))
    return { rule: "built-in", state: expected.has(tool.name) ? "on" : "off", text: "it is built into Pi" };
  if (isBuiltIn(tool)) return { rule: "built-in", state, text: `it is built into Pi, which has it ${state}` };
  const text =
    state === "on" ? "tool_search or its owner loaded it" : "its exposure leaves it to scripts and tool_search";
  return { rule: "exposure", state, text };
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
  const [{ pattern, tier, at }, state] = [rule, stateSetBy(rule)];
  if (tier === "profile") {
    return {
      rule: tier,
      state,
      pattern,
      text: `the profile ${ledger.profile?.name} sets "${pattern}" ${STATE_WORDS[state]}`,
    };
  }
  const path = tier === "session" ? undefined : pins[tier].path;
  const text = `the ${tier} tool rule "${pattern}" sets it ${STATE_WORDS[state]}${path ? `, in ${path}` : atTime(at)}`;
  return { rule: "tool-rule", state, pattern, at, path, text };
}

/** Local time, to the minute. */
function atTime(timestamp: string | undefined): string {
  const time = Date.parse(timestamp ?? "");
  if (Number.isNaN(time)) return "";
  const local = localTime(time);
  return ` at ${local.slice(11, 16)} on ${local.slice(0, 10)}`;
}

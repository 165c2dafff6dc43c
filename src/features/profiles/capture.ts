import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { shortNames } from "../../policy/names.ts";
import { policyAfter } from "../../policy/plan.ts";
import type { Profile } from "../../policy/profile.ts";
import { namedIn, OTHERS } from "../../policy/profile.ts";
import type { Policy } from "../../policy/resolve.ts";
import { chosenState, decisionOf } from "../../policy/resolve.ts";
import { ALL_SKILLS, isSkillRule, judgeSkills, skillNamedBy, skillRulesOf } from "../../policy/skills.ts";
import { isBuiltIn } from "../../policy/tool.ts";
import { stateSetBy, withRules } from "../../policy/tool-rules.ts";
import type { ToolsetState } from "../../policy/toolset.ts";
import { isSwitchedOn, type Switches, type SwitchKey } from "../../store/switches.ts";

const SWITCH_KEYS = ["slim", "fold"] as const;

/** The present states as a profile, in the names and patterns that a person would write. `blanket` is for its "*". */
export function captureProfile(policy: Policy, blanket: ToolsetState | undefined): Profile {
  const { catalog, ledger } = policy;
  const current = ledger.profile?.definition ?? {};
  const { missing } = namedIn(catalog, current);
  const kept = Object.entries(current.toolsets ?? {}).filter(([key]) => key === OTHERS || missing.includes(key));
  const others: [string, ToolsetState][] = blanket ? [[OTHERS, blanket]] : [];
  const names = shortNames(catalog);
  const present = [...catalog.toolsets.values()].map((toolset): [string, ToolsetState] => {
    const { chosen, keepBuiltIns } = decisionOf(policy, toolset);
    // Naming a toolset would switch its stand-ins for built-ins too, so its other tools are named instead.
    return [names.get(toolset.id) ?? toolset.id, keepBuiltIns ? "on" : chosen];
  });
  const toolsets = Object.fromEntries([...kept, ...others, ...present.sort(([a], [b]) => (a < b ? -1 : 1))]);
  const readOnly = current.readOnly || undefined;

  // Any exact name reaches a built-in here, so those are left to the comparison below, as is a plain "on".
  const carried = withRules([], policy.rules).filter((rule) => {
    const { pattern, enabled, mode } = rule;
    const tool = catalog.tools.get(pattern.toLowerCase());
    return (!enabled || mode) && !(tool && isBuiltIn(tool)) && !isSkillRule(rule);
  });
  const tools = new Map(carried.map((rule) => [rule.pattern, stateSetBy(rule)]));
  const definition = { toolsets, tools: Object.fromEntries(tools), readOnly };
  const trial = policyAfter({ ...policy, ledger: { ...ledger, focus: undefined } }, [
    ownEntry(ENTRY.profile, { name: "", definition, cause: "user" }),
  ]);
  for (const name of catalog.tools.keys()) {
    const state = chosenState(policy, name);
    // A tool that is left to Pi can only have been masked, and "auto" leaves it to Pi again.
    const isAskedFor = policy.raised.includes(name) && !trial.raised.includes(name);
    if (isAskedFor || state !== chosenState(trial, name)) tools.set(name, state ?? "auto");
  }
  const { slim, fold } = current;
  return {
    toolsets,
    tools: tools.size > 0 ? Object.fromEntries(tools) : undefined,
    skills: captureSkills(policy),
    readOnly,
    ...(slim !== undefined && { slim }),
    ...(fold !== undefined && { fold }),
  };
}

/** Folding and slim as they are now. One that nobody has ever set is left out, unless the `replaced` profile has it. */
export function captureSwitches(state: Switches, replaced: Profile | undefined): Profile {
  const isSet = (key: SwitchKey): boolean =>
    [state.ledger.profile?.definition, state.options.global, replaced].some((holder) => holder?.[key] !== undefined);
  return Object.fromEntries(SWITCH_KEYS.filter(isSet).map((key) => [key, isSwitchedOn(state, key)]));
}

/** Undefined while no rule speaks of skills, so that the profile leaves them alone. */
function captureSkills({ rules, skills }: Policy): Profile["skills"] {
  const own = withRules([], rules.filter(isSkillRule));
  if (own.length === 0) return undefined;
  const said = own.map((rule): [string, ToolsetState] => [skillNamedBy(rule.pattern) ?? "", stateSetBy(rule)]);
  // In a session the later rule wins, and in a profile the narrower one.
  const lastBlanket = said.findLastIndex(([pattern]) => pattern === ALL_SKILLS);
  const states = Object.fromEntries(said.slice(Math.max(0, lastBlanket)));
  const asProfile = skillRulesOf(states).map((rule) => ({ ...rule, tier: "profile" as const }));
  const trial = judgeSkills(skills, asProfile, true);
  const wrong = skills.filter(({ chosen }, at) => trial[at]?.chosen !== chosen);
  const isWrong = (key: string): boolean => wrong.some(({ name }) => name.toLowerCase() === key.toLowerCase());
  const kept = Object.entries(states).filter(([key]) => !isWrong(key));
  return Object.fromEntries([...kept, ...wrong.map(({ name, chosen }) => [name, chosen])]);
}

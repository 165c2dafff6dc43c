import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, isLongerThan, nearest, quoted } from "../../util/text.ts";
import { ENTRY, ownEntry } from "../entries.ts";
import { LIMITS } from "../limits.ts";
import { type Plan, policyAfter } from "../plan.ts";
import type { Policy } from "../resolve.ts";
import { ALL_SKILLS, isSkillRule, type JudgedSkill, SKILL_PREFIX, skillRule } from "../skills.ts";
import { ruleMatches, stateSetBy, type ToolRule } from "../tool-rules.ts";
import type { ToolsetState } from "../toolset.ts";

/** Adds a rule for each name or pattern. One bad name refuses them all. Focus has no say in skills. */
export function planSkillRules(policy: Policy, patterns: readonly string[], state: ToolsetState): Plan | Refusal {
  const matching = skillMatcher(policy);
  const refusal = patterns
    .values()
    .map((pattern) => refusePattern(policy, pattern, matching))
    .find(Boolean);
  const rules = patterns.map((pattern) => skillRule(pattern, state));
  return refusal ?? { entries: [ownEntry(ENTRY.toolRules, { rules })] };
}

/** The plan, with rules that put back what it would do to the skills. */
export function sparingSkills(policy: Policy, plan: Plan): Plan {
  const rulesIn = ({ rules }: Policy): ToolRule[] =>
    rules.filter(isSkillRule).map((rule) => skillRule(rule.pattern.slice(SKILL_PREFIX.length), stateSetBy(rule)));
  const [wanted, left] = [rulesIn(policy), rulesIn(policyAfter(policy, plan.entries))];
  if (JSON.stringify(wanted) === JSON.stringify(left)) return plan;
  const rules = left.length > 0 ? [skillRule(ALL_SKILLS, "on"), ...wanted] : wanted;
  return { ...plan, entries: [...plan.entries, ownEntry(ENTRY.toolRules, { rules })] };
}

type SkillMatcher = (pattern: string) => JudgedSkill[];

/** Plain names are looked up, as one command may give thousands. */
export function skillMatcher({ skills }: Pick<Policy, "skills">): SkillMatcher {
  const byName = Map.groupBy(skills, ({ name }) => name.toLowerCase());
  return (pattern) =>
    isPattern(pattern)
      ? skills.filter(({ name }) => ruleMatches(SKILL_PREFIX + pattern, SKILL_PREFIX + name))
      : (byName.get(pattern.toLowerCase()) ?? []);
}

export function unknownSkill({ skills }: Pick<Policy, "skills">, typed: string): string {
  const near = nearest(
    typed,
    skills.map(({ name }) => name),
  );
  return `Unknown skill ${quoted(typed)}. ${near ? `Did you mean ${near}?` : "Pi has loaded no skill."}`;
}

function refusePattern(policy: Policy, pattern: string, matching: SkillMatcher): Refusal | undefined {
  if (isLongerThan(pattern, LIMITS.queryChars))
    return new Refusal(`A pattern holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
  if (isPattern(pattern) || matching(pattern).length > 0) return undefined;
  if (policy.rules.some((rule) => rule.pattern === SKILL_PREFIX + pattern)) return undefined;
  return new Refusal(`${unknownSkill(policy, pattern)} A pattern with * also covers skills that are not here yet.`);
}

import { isPattern } from "../../util/pattern.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, isLongerThan, nearest, quoted } from "../../util/text.ts";
import { ENTRY, ownEntry } from "../entries.ts";
import { LIMITS } from "../limits.ts";
import type { Plan } from "../plan.ts";
import type { Policy } from "../resolve.ts";
import { type JudgedSkill, SKILL_PREFIX, skillRule } from "../skills.ts";
import { ruleMatches } from "../tool-rules.ts";
import type { ToolsetState } from "../toolset.ts";

/** Adds a rule for each name or pattern. One bad name refuses them all. Focus has no say in skills. */
export function planSkillRules(policy: Policy, patterns: readonly string[], state: ToolsetState): Plan | Refusal {
  const refusal = patterns.map((pattern) => refusePattern(policy, pattern)).find(Boolean);
  const rules = patterns.map((pattern) => skillRule(pattern, state));
  return refusal ?? { entries: [ownEntry(ENTRY.toolRules, { rules })] };
}

export function skillsMatching({ skills }: Pick<Policy, "skills">, pattern: string): JudgedSkill[] {
  return skills.filter(({ name }) => ruleMatches(SKILL_PREFIX + pattern, SKILL_PREFIX + name));
}

export function unknownSkill({ skills }: Pick<Policy, "skills">, typed: string): string {
  const near = nearest(
    typed,
    skills.map(({ name }) => name),
  );
  return `Unknown skill ${quoted(typed)}. ${near ? `Did you mean ${near}?` : "Pi has loaded no skill."}`;
}

function refusePattern(policy: Policy, pattern: string): Refusal | undefined {
  if (isLongerThan(pattern, LIMITS.queryChars))
    return new Refusal(`A pattern holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
  const hasRule = policy.rules.some((rule) => rule.pattern === SKILL_PREFIX + pattern);
  if (isPattern(pattern) || hasRule || skillsMatching(policy, pattern).length > 0) return undefined;
  return new Refusal(`${unknownSkill(policy, pattern)} A pattern with * also covers skills that are not here yet.`);
}

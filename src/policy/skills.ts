// A skill has the states of a tool, and gets them from tool rules whose patterns start with `skill:`.
import { isPattern } from "../util/pattern.ts";
import { ruleReader, stateSetBy, type TieredRule, type ToolRule } from "./tool-rules.ts";
import type { ToolsetState } from "./toolset.ts";

export interface Skill {
  readonly name: string;
  readonly description: string;
  /** Its file, which the model reads to use it. */
  readonly path: string;
  /** Its file sets `disable-model-invocation`, so Pi never tells the model of it. */
  readonly isManual?: boolean;
}

/** What becomes of one skill, and why. */
export interface JudgedSkill extends Skill {
  readonly state: ToolsetState;
  /** The state that the rules ask for. It differs where on demand reads as on, and for a manual skill. */
  readonly chosen: ToolsetState;
  /** The last rule that matches it. */
  readonly rule: TieredRule | undefined;
}

export const SKILL_PREFIX = "skill:";
export const ALL_SKILLS = "*";

/** The name or pattern after `skill:`. Undefined for any other word. */
export function skillNamedBy(word: string): string | undefined {
  return word.toLowerCase().startsWith(SKILL_PREFIX) ? word.slice(SKILL_PREFIX.length) : undefined;
}

export function isSkillRule({ pattern }: ToolRule): boolean {
  return skillNamedBy(pattern) !== undefined;
}

export function skillRule(pattern: string, state: ToolsetState): ToolRule {
  return { pattern: SKILL_PREFIX + pattern, enabled: state !== "off", ...(state === "auto" && { mode: state }) };
}

/** The `skills` of a profile. A name beats a pattern and a pattern beats `*`, whatever the order of the keys. */
export function skillRulesOf(states: Readonly<Record<string, ToolsetState>> = {}): ToolRule[] {
  const breadth = (key: string): number => (key === ALL_SKILLS ? 2 : Number(isPattern(key)));
  return Object.entries(states)
    .map(([key, state]) => ({ key: skillNamedBy(key) ?? key, state }))
    .sort((a, b) => breadth(b.key) - breadth(a.key))
    .map(({ key, state }) => skillRule(key, state));
}

/** `canWait` says whether `toolbox` is there to find a skill on demand. */
export function judgeSkills(skills: readonly Skill[], rules: readonly TieredRule[], canWait: boolean): JudgedSkill[] {
  const ruleFor = ruleReader(rules.filter(isSkillRule));
  return skills.map((skill) => {
    const rule = ruleFor(SKILL_PREFIX + skill.name);
    const chosen = rule ? stateSetBy(rule) : "on";
    const possible = chosen === "auto" && !canWait ? "on" : chosen;
    return { ...skill, state: skill.isManual ? "off" : possible, chosen, rule };
  });
}

export function skillsIn<Each extends JudgedSkill>(skills: readonly Each[], state: ToolsetState): Each[] {
  return skills.filter((skill) => skill.state === state);
}

/** Pi tells the model of skills only while it has a tool to read them with. */
export function readsSkills(tools: { has: (name: string) => boolean }): boolean {
  return tools.has("read") || tools.has("bash");
}

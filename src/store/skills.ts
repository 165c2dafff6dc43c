// Skills and context files, with what they cost. `--json` prints the summaries, so their fields are a promise.
import { fileChars } from "../cost/context-files.ts";
import {
  entryChars,
  nameChars,
  namesShown,
  type SkillSections,
  sectionChars,
  skillReader,
  skillSections,
  withSkillSections,
} from "../cost/skills.ts";
import { readsSkills, SKILL_PREFIX, skillsIn } from "../policy/skills.ts";
import type { ToolsetState } from "../policy/toolset.ts";
import { sum } from "../util/lists.ts";
import type { Snapshot } from "./snapshot.ts";

export interface SkillSummary {
  readonly name: string;
  readonly path: string;
  readonly state: ToolsetState;
  /** Only `/skill:name` loads it, as its file says. It counts as off. */
  readonly manual: boolean;
  /** What it has in the prompt now: its entry, its name, or nothing. */
  readonly chars: number;
  /** What it has there while it is on. */
  readonly fullChars: number;
  /** On this branch: reads of its file, and `/skill:name`. */
  readonly uses: number;
}

export interface FileSummary {
  readonly path: string;
  readonly chars: number;
}

type SkillState = Pick<Snapshot, "skills" | "active" | "enabled" | "pricer">;

/** The installed skills, in the order of the prompt. */
export function selectSkills(snapshot: Snapshot): SkillSummary[] {
  const { skills, enabled } = snapshot;
  const { basis } = snapshot.pricer();
  const named = namesShown(skillsIn(skills, "auto").map(({ name }) => name));
  const calls = skills.length > 0 ? snapshot.calls() : undefined;
  return skills.map((skill) => {
    const { name, path, state, isManual = false } = skill;
    const fullChars = isManual ? 0 : entryChars(skill, basis);
    const chars = state === "on" ? fullChars : named.has(name) ? nameChars(name) : 0;
    const uses = calls?.get(SKILL_PREFIX + name) ?? 0;
    return { name, path, state, manual: isManual, chars: readsSkills(enabled) ? chars : 0, fullChars, uses };
  });
}

/** All that skills add to a request, with the text that introduces them and without `toolbox`. */
export function skillChars(live: SkillState): number {
  if (live.skills.length === 0) return 0;
  return sum(Object.values(sectionsOf(live)).map(sectionChars));
}

/** Pi's own idea of its prompt has every skill on. This gives the prompt as it will be sent. */
export function withSkillStates(prompt: string, live: SkillState): string {
  return hasSwitchedSkills(live) ? withSkillSections(prompt, sectionsOf(live)) : prompt;
}

export function hasSwitchedSkills({ skills }: Pick<Snapshot, "skills">): boolean {
  return skills.some(({ state, isManual }) => state !== "on" && !isManual);
}

export function selectContextFiles({ contextFiles }: Snapshot): FileSummary[] {
  return contextFiles().map((file) => ({ path: file.path, chars: fileChars(file) }));
}

function sectionsOf({ skills, active, enabled, pricer }: SkillState): SkillSections {
  return skillSections(skills, skillReader([...active], [...enabled]), pricer().basis);
}

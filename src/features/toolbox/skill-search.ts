// Finds skills by their descriptions. They have an index of their own, so that they take no tool's place in a result.
import type { LiveState } from "../../policy/drift.ts";
import { type JudgedSkill, readsSkills, skillNamedBy } from "../../policy/skills.ts";
import { by, sameItems } from "../../util/lists.ts";
import { excerpt, labelled } from "../../util/text.ts";
import type { Ranker, Searchable } from "./ranking.ts";
import { looseName } from "./words.ts";

export interface FoundSkills {
  /** Best first. The first `named` of them are those that the query names. */
  readonly skills: readonly JudgedSkill[];
  readonly named: number;
}

export type SkillFinder = (live: LiveState, query: string) => Promise<FoundSkills>;

/** Every later request carries a result again, so matches below these are only named. */
const LEADING = 3;
const MOST_NAMED = 10;
const MOST_MATCHES = 8;
/** The Agent Skills standard allows no more, but Pi only warns. */
const DESCRIPTION_CHARS = 1_024;

/** Searches the skills on demand. The prompt describes those that are on, and nothing tells of those that are off. */
export function createSkillFinder(): SkillFinder {
  type Item = Searchable & { readonly skill: JudgedSkill };
  let indexed: { paths: readonly string[]; rank: Promise<Ranker<Item>> } | undefined;
  return async (live, query) => {
    const skills = waitingSkills(live).sort(by("name"));
    if (skills.length === 0) return { skills: [], named: 0 };
    const paths = skills.map(({ path }) => path);
    if (!indexed || !sameItems(indexed.paths, paths)) {
      const items = skills.map((skill) => ({
        skill,
        names: [looseName(skill.name)],
        text: `${skill.name} ${skill.description}`,
        aside: "",
      }));
      indexed = { paths, rank: import("./ranking.ts").then(({ createRanker }) => createRanker(items)) };
    }
    const { ranked, named } = (await indexed.rank)(query);
    return { skills: ranked.map(({ skill }) => skill), named };
  };
}

export function waitingSkills({ skills, enabled }: LiveState): JudgedSkill[] {
  return readsSkills(enabled) ? skills.filter(({ state }) => state === "auto") : [];
}

export function skillLines({ skills, named }: FoundSkills): string[] {
  const shown = Math.max(LEADING, Math.min(named, MOST_NAMED));
  const others = skills.slice(shown, MOST_MATCHES).map(({ name }) => name);
  return [...skills.slice(0, shown).flatMap(briefingOf), labelled("Also skills", others)].filter(Boolean);
}

/** For a model that takes a skill for a tool. Undefined unless the name is that of a skill on demand. */
export function describeSkillNamed(live: LiveState, word: string): string | undefined {
  const wanted = looseName(skillNamedBy(word.trim()) ?? word.trim());
  const skill = waitingSkills(live).find(({ name }) => looseName(name) === wanted);
  return skill && [`${skill.name} is a skill, not a tool.`, ...briefingOf(skill)].join("\n");
}

function briefingOf({ name, description, path }: JudgedSkill): string[] {
  return [
    `${excerpt(name, 200)} (skill): ${excerpt(description, DESCRIPTION_CHARS)}`,
    `  To use it, read ${path} (its relative paths start from that folder).`,
  ];
}

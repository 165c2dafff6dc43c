// The two sections of the prompt that skills make: Pi's own for those that are on, and ours for those on demand.
import { type JudgedSkill, type Skill, skillsIn } from "../policy/skills.ts";
import { excerpt, grouped } from "../util/text.ts";
import { textChars } from "./wire.ts";

export const SKILLS_SECTION = "skills";
export const NAMES_SECTION = "skills_on_demand";

/** The tool that Pi tells the model to read a skill with. `indirect` is one that only another tool reaches. */
export type SkillReader = "read" | "bash" | "indirect";

/** Pi's own way of writing its section, without the tags. */
export type SkillFormat = (skills: readonly Skill[], reader: SkillReader) => string;

/** The part of a pricer's basis that is read here. */
interface Basis {
  readonly formatSkills?: SkillFormat;
}

/** Whole, with their tags. Blank for one that is left out. */
export type SkillSections = Readonly<Record<typeof SKILLS_SECTION | typeof NAMES_SECTION, string>>;

const NAMES_LEAD =
  'More skills, by name. If one may suit the task, call toolbox with {action:"search",query} first: ' +
  "it gives a skill's description and the file to read.";
/** About 300 names. It does not follow the model's window, so that a switch of model leaves the section as it is. */
const NAMES_CHARS = 4_800;
const NAME_CHARS = 100;
const SEPARATOR = ", ";

/** One skill in Pi's section. Its group is the name, as Pi escapes it. */
export const SKILL_ENTRY = /^ *<skill>\n *<name>(.*?)<\/name>.*?<\/skill>$/gms;

/** `declared` are the tools that the model sees, and `selected` also those that are hidden from it. */
export function skillReader(declared: readonly string[], selected: readonly string[]): SkillReader | undefined {
  const readers = ["read", "bash"] as const;
  const isHidden = readers.some((tool) => selected.includes(tool));
  return readers.find((tool) => declared.includes(tool)) ?? (isHidden ? "indirect" : undefined);
}

export function skillSections(
  skills: readonly JudgedSkill[],
  reader: SkillReader | undefined,
  { formatSkills }: Basis,
): SkillSections {
  if (!reader) return { [SKILLS_SECTION]: "", [NAMES_SECTION]: "" };
  return {
    [SKILLS_SECTION]: tagged(SKILLS_SECTION, formatSkills?.(skillsIn(skills, "on"), reader) ?? ""),
    [NAMES_SECTION]: tagged(NAMES_SECTION, namesText(skillsIn(skills, "auto").map(({ name }) => name))),
  };
}

/** The text of our section, without its tags. */
export function namesText(names: readonly string[]): string {
  if (names.length === 0) return "";
  const shown = namesShown(names);
  const more = shown.size < names.length ? ` and ${grouped(names.length - shown.size)} more that search finds` : "";
  return `${NAMES_LEAD}\n${[...shown].sort().map(asText).join(SEPARATOR)}${more}`;
}

/** Those that fit the budget. Short names go first, as more of them fit. */
export function namesShown(names: readonly string[]): Set<string> {
  let left = NAMES_CHARS;
  const shortest = names.toSorted().sort((a, b) => a.length - b.length);
  return new Set(
    shortest.filter((name) => {
      left -= nameChars(name);
      return left >= 0;
    }),
  );
}

/** What these skills add to each request while they are on demand, without `toolbox`. */
export function onDemandSkillChars(names: readonly string[]): number {
  return sectionChars(tagged(NAMES_SECTION, namesText(names)));
}

/** With the blank line that sets it off. */
export function sectionChars(section: string): number {
  return section === "" ? 0 : textChars(`\n\n${section}`);
}

/** What a skill adds to Pi's section. */
export function entryChars(skill: Skill, { formatSkills }: Basis): number {
  const entry = formatSkills?.([skill], "read").match(SKILL_ENTRY)?.[0];
  return entry === undefined ? 0 : textChars(`${entry}\n`);
}

/** What a skill adds to our section. */
export function nameChars(name: string): number {
  return textChars(asText(name) + SEPARATOR);
}

/** The names of the skills that a text describes in Pi's form. */
export function skillsDescribedIn(text: string): Set<string> {
  const plain = { lt: "<", gt: ">", quot: '"', apos: "'", amp: "&" };
  const unescaped = (name: string): string =>
    name.replace(/&(lt|gt|quot|apos|amp);/g, (_, entity: keyof typeof plain) => plain[entity]);
  return new Set(text.matchAll(SKILL_ENTRY).map(([, name = ""]) => unescaped(name)));
}

/** A whole prompt that Pi wrote with every skill on, as it is with these sections. */
export function withSkillSections(prompt: string, sections: SkillSections): string {
  const closing = `</available_skills>\n</${SKILLS_SECTION}>`;
  const end = prompt.lastIndexOf(closing);
  const start = prompt.lastIndexOf(`\n\n<${SKILLS_SECTION}>\n`, end);
  if (end < 0 || start < 0) return prompt;
  const missing = prompt.includes(`<${NAMES_SECTION}>\n`) ? "" : sections[NAMES_SECTION];
  const parts = [prompt.slice(0, start), sections[SKILLS_SECTION], missing];
  return parts.filter(Boolean).join("\n\n") + prompt.slice(end + closing.length);
}

function tagged(name: string, text: string): string {
  return text && `<${name}>\n${text}\n</${name}>`;
}

/** Pi only warns of a name that breaks the rules, so one may hold line breaks and tags. */
function asText(name: string): string {
  return excerpt(name, NAME_CHARS).replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

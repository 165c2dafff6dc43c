import { SKILL_ENTRY, SKILLS_SECTION } from "../skills.ts";
import { appendsSections, changeStyle, type Model } from "../wire.ts";
import { lastRewrite } from "./layout.ts";
import { type Patch, type Sections, sectionsAfter, withoutTools } from "./patch.ts";

export interface Circumstances {
  readonly model: Model | undefined;
  /** Whether a patch came of the user's choice. Any other is not ours to touch. */
  readonly isChosen: (patch: Patch) => boolean;
  /** Whether codemode lists this tool in place of its declaration, while it is on. */
  readonly isListed: (tool: string) => boolean;
  readonly masked: ReadonlyMap<string, unknown>;
}

/** The sections that are lists with an item for each tool or skill. */
const LISTS = new Set(["tools", "rules", "codemode", "command_tools", SKILLS_SECTION]);
const ITEM = /^### `.*?\ncodemode tool declaration:\n```ts\n.*?\n```$|^[^\n]+(?:\n(?!- |<\/|### `)[^\n]+)*/gms;
const QUOTED_CHARS = 80;

/**
 * Where Pi appends a changed section whole, switching one tool off would make requests grow. So the prompt is
 * rewritten where the cache is lost anyway, and elsewhere only the items that changed are sent.
 */
export function shorten<Each extends Patch>(given: readonly Each[], circumstances: Circumstances): readonly Each[] {
  const { model, isChosen, isListed, masked } = circumstances;
  if (!appendsSections(model) || !given.some((patch, at) => at > 0 && isChosen(patch))) return given;
  // Pi would bring out the declaration of a listed tool as soon as that is inactive.
  const patches = given.map((patch) => withoutTools(patch, (name) => masked.has(name) && isListed(name)));
  const declared = patches.map((patch) => withoutTools(patch, isListed));
  const style = changeStyle(model);
  const rewritten = given.findLastIndex(
    (patch, at) => at === 0 || (isChosen(patch) && lastRewrite(declared.slice(0, at + 1), style) === at),
  );

  let sections = sectionsAfter(patches.slice(0, rewritten + 1));
  return patches.map((patch, at) => {
    if (at <= rewritten) return { ...patch, sections: at === 0 ? sections : undefined };
    const before = sections;
    sections = sectionsAfter([{ timestamp: 0, sections }, patch]);
    return isChosen(patch) ? asDifference(patch, before) : patch;
  });
}

function asDifference<Each extends Patch>(patch: Each, before: Sections): Each {
  if (patch.content) return patch;
  const notes: string[] = [];
  const whole = Object.entries(patch.sections ?? {}).filter(([name, text]) => {
    const old = LISTS.has(name) ? before[name] : undefined;
    if (old === undefined || text === null) return true;
    const note = name === SKILLS_SECTION ? describeSkills(old, text) : describeDifference(name, old, text);
    if (note === undefined || note.length >= text.length) return true;
    notes.push(note);
    return false;
  });
  return { ...patch, content: notes.filter(Boolean).join("\n\n"), sections: Object.fromEntries(whole) };
}

function describeDifference(name: string, before: string, after: string): string {
  const [was, is] = [new Set(before.match(ITEM)), new Set(after.match(ITEM))];
  return noteOn(name, [...was.difference(is)].map(opening), [...is.difference(was)]);
}

/** Undefined if more than the skills has changed, such as the tool that reads them. */
function describeSkills(before: string, after: string): string | undefined {
  const frameOf = (section: string): string => section.replace(SKILL_ENTRY, "").replace(/\n+/g, "\n");
  if (frameOf(before) !== frameOf(after)) return undefined;
  const entriesOf = (section: string): Map<string, string> =>
    new Map(section.matchAll(SKILL_ENTRY).map(([entry, name]) => [entry, `- ${name}`]));
  const [was, is] = [entriesOf(before), entriesOf(after)];
  const removed = [...was].flatMap(([entry, name]) => (is.has(entry) ? [] : name));
  const added = [...is.keys()].filter((entry) => !was.has(entry));
  return noteOn(SKILLS_SECTION, removed, added);
}

function noteOn(section: string, removed: readonly string[], added: readonly string[]): string {
  const list = (verb: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${verb} system prompt section "${section}":`, ...items] : [];
  return [...list("Removed from", removed), ...list("Added to", added)].join("\n");
}

/** Enough to tell which item is meant. */
function opening(item: string): string {
  const [line = ""] = item.split("\n", 1);
  return line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS).toWellFormed()}…` : line;
}

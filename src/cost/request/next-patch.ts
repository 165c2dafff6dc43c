import { registeredTools } from "../../policy/catalog.ts";
import type { Policy } from "../../policy/resolve.ts";
import type { Tool } from "../../policy/tool.ts";
import { onceFor } from "../../util/once-for.ts";
import { CODEMODE_TOOL } from "../codemode.ts";
import type { Pricer } from "../pricer.ts";
import { sectionText } from "../script-section.ts";
import { NAMES_SECTION, SKILLS_SECTION, type SkillSections, skillReader, skillSections } from "../skills.ts";
import type { Declaration } from "../wire.ts";
import { type Patch, type Sections, sectionsAfter, toolsAfter } from "./patch.ts";

/** What decides the prompt and the tools of a request. */
export interface Setup extends Pick<Policy, "catalog" | "masked" | "decisions" | "skills"> {
  /** In Pi's order. */
  readonly offered: readonly string[];
  /** Active in Pi, but on demand. */
  readonly waiting: readonly string[];
  /** Tools whose stored declarations the request leaves out, and those that the branch's last request did. */
  readonly concealed: ReadonlySet<string>;
  readonly wasConcealed: ReadonlySet<string>;
  readonly pricer: Pricer;
  /** The text of the sections that our features write for these declared tools. Blank for one that is left out. */
  readonly ownSections: (declared: readonly string[]) => Sections;
}

/** What Pi makes of a setup, if no other extension has a say. */
export interface Draft {
  readonly tools: ReadonlyMap<string, Declaration>;
  /** Offered, but listed by codemode and not declared. */
  readonly hidden: ReadonlySet<string>;
  /** The others. */
  readonly declared: readonly string[];
  /** The items that the tools have in Pi's sections `tools` and `rules`. */
  readonly lists: Readonly<Record<string, readonly string[]>>;
  readonly codemode: string;
  readonly skills: SkillSections;
}

/** Every change until the next request is set against the same transcript. */
export const sentTools = onceFor<readonly Patch[], ReadonlyMap<string, Declaration>>(toolsAfter);

const BASH_RULE = "Use bash for file operations like ls, rg, find";

export function draftOf({ catalog, pricer, offered, waiting, skills }: Setup): Draft {
  const tools = registeredTools(catalog, offered);
  // Codemode lists the tools on demand too, and only the request loses them.
  const effect = pricer.codemodeEffect(catalog, [...tools, ...registeredTools(catalog, waiting)]);
  const { descriptions, section } = effect;
  const hidden = effect.hidden.difference(new Set(waiting));
  const described = (tool: Tool): Declaration => {
    const description = descriptions.get(tool.name);
    return description === undefined ? tool : { ...tool, description };
  };
  const declarations = new Map<string, Declaration>();
  for (const tool of tools) declarations.set(tool.name, described(tool));
  const shown = tools.filter(({ name }) => !hidden.has(name));
  const declared = shown.map(({ name }) => name);
  const inPrompt = shown.filter((tool) => pricer.hasPromptLines(tool));
  const has = (name: string): boolean => declared.includes(name);
  const rules = [
    ...(has("bash") && !["grep", "find", "ls"].some(has) ? [BASH_RULE] : []),
    ...inPrompt.flatMap((tool) => pricer.guidelinesOf(tool)),
  ];
  return {
    tools: declarations,
    hidden,
    declared,
    lists: { tools: inPrompt.flatMap((tool) => pricer.snippetOf(tool)), rules: [...new Set(rules)] },
    codemode: section.trim(),
    skills: skillSections(skills, skillReader(declared, [...offered, ...waiting]), pricer.basis),
  };
}

/**
 * The patch that Pi will add to a transcript. Other extensions may have edited what was sent, so whatever the draft
 * has just as that of the last request had it, stays as it was sent.
 */
export function nextPatch(patches: readonly Patch[], setup: Setup, draft: Draft, last: Draft, isSeen: boolean): Patch {
  const sent = sentTools(patches);
  const toolsAdded = [...draft.tools.values()].filter((tool) => {
    const was = sent.get(tool.name);
    return !was || !((isSeen && isSame(last.tools.get(tool.name), tool)) || isSame(was, tool));
  });
  const redefined = new Set(toolsAdded.map(({ name }) => name));
  const before = sectionsAfter(patches);
  const after: Record<string, string> = wrapped(ownSectionsOf(setup, draft));
  if (!isSeen || draft.codemode !== last.codemode) after[CODEMODE_TOOL] = draft.codemode;
  for (const [name, items] of setup.pricer.basis.hasCustomPrompt ? [] : Object.entries(draft.lists))
    after[name] = relisted(before[name] ?? "", last.lists[name] ?? [], items);
  for (const name of [SKILLS_SECTION, NAMES_SECTION] as const)
    if (!isSeen || draft.skills[name] !== last.skills[name]) after[name] = draft.skills[name];
  const changed = Object.entries(after).filter(([name, text]) => text !== (before[name] ?? ""));
  return {
    timestamp: Number.POSITIVE_INFINITY,
    sections: Object.fromEntries(changed.map(([name, text]) => [name, text || null])),
    toolsAdded,
    toolsRemoved: [...sent.values()].filter(({ name }) => !draft.tools.has(name) || redefined.has(name)),
  };
}

function isSame(a: Declaration | undefined, b: Declaration | undefined): boolean {
  if (!a || !b || a.description !== b.description) return false;
  try {
    return a.parameters === b.parameters || JSON.stringify(a.parameters) === JSON.stringify(b.parameters);
  } catch {
    // A schema that contains itself was never sent.
    return false;
  }
}

function ownSectionsOf({ pricer, masked, ownSections }: Setup, { tools, declared }: Draft): Sections {
  const scripts = pricer.basis.scriptSection;
  const isOn = (tool: string): boolean => tools.has(CODEMODE_TOOL) && !masked.has(tool);
  return {
    ...(scripts && { [scripts.name]: sectionText(scripts, isOn) }),
    ...ownSections(declared),
  };
}

function wrapped(sections: Sections): Sections {
  return Object.fromEntries(
    Object.entries(sections).map(([name, text]) => [name, text && `<${name}>\n${text}\n</${name}>`]),
  );
}

/** A section with other items of tools. What else it holds stays. */
function relisted(section: string, was: readonly string[], is: readonly string[]): string {
  const bullets = (items: readonly string[]): string => items.map((item) => `\n- ${item}`).join("");
  const isOnlyReordered = new Set(was).symmetricDifference(new Set(is)).size === 0;
  if (bullets(was) === bullets(is) || (isOnlyReordered && section.includes(bullets(is)))) return section;
  const gone = new Set([...was, ...is].flatMap((item) => `- ${item}`.split("\n")));
  const [opening, ...lines] = section.split("\n");
  return [opening + bullets(is), ...lines.filter((line) => line === "" || !gone.has(line))].join("\n");
}

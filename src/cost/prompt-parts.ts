import { SKILL_ENTRY } from "./skills.ts";
import { textChars } from "./wire.ts";

type Add = (id: string, chars: number) => void;

const SECTION = /^<([\w-]+)>\n.*?\n<\/\1>$/gms;
const ITEMS: Readonly<Record<string, readonly [kind: string, pattern: RegExp]>> = {
  project_context: ["file", /^<project_instructions path="([^\n]*)">\n.*?\n<\/project_instructions>$/gms],
  skills: ["skill", SKILL_ENTRY],
};

/** Divides the text of a system prompt among its sections, its context files and its skills. */
export function addPromptParts(text: string, add: Add): void {
  const preamble = text.replace(SECTION, (section, name: string) => {
    const [kind, pattern] = (Object.hasOwn(ITEMS, name) && ITEMS[name]) || [];
    const takeItem = (item: string, id: string): string => {
      add(`${kind}:${id}`, textChars(item));
      return "";
    };
    add(`prompt:${name}`, textChars(pattern ? section.replace(pattern, takeItem) : section));
    return "";
  });
  add("prompt:preamble", textChars(preamble));
}

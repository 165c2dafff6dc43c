// Which skill a file is, in a session whose skills may since have moved or gone.
import { SKILL_ENTRY, SKILLS_SECTION } from "../cost/skills.ts";
import { type JsonObject, objectIn, stringIn } from "../util/json.ts";
import { shortPath } from "../util/text.ts";

const LOCATION = /<location>(.*?)<\/location>/;
const USUAL_FILE = "/SKILL.md";

/** It goes by the end of a path, as the model may write the start in any way. */
export class SkillFiles {
  readonly #names = new Map<string, string>();

  learnFrom({ sections }: JsonObject): void {
    for (const [entry, name = ""] of stringIn(objectIn(sections)[SKILLS_SECTION]).matchAll(SKILL_ENTRY))
      this.#names.set(shortPath(LOCATION.exec(entry)?.[1] ?? ""), name);
  }

  /** A skill that the prompt does not describe is taken to have its folder's name, as the standard asks. */
  skillAt(path: string): string | undefined {
    const end = shortPath(path);
    return this.#names.get(end) ?? (end.endsWith(USUAL_FILE) ? end.slice(0, -USUAL_FILE.length) : undefined);
  }
}

import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { isLongerThan, quoted } from "../../util/text.ts";
import { type Command, commandWords } from "../feature.ts";

/** No row starts with these, yet they would read as a command in the place of a group's name. */
const ALWAYS_RESERVED = ["on", "off", "auto", "edit", "add", "drop", "remove", "release", "restore"];

/** What no new group may be called, in lower case. */
export function reservedWords(commands: readonly Command[]): Set<string> {
  return new Set([...commandWords(commands), ...ALWAYS_RESERVED]);
}

/** Only new names are judged: a group that is already stored stays usable, whatever it is called. */
export function refuseNewName(name: string, reserved: ReadonlySet<string>): Refusal | undefined {
  const refusal = (cause: string): Refusal =>
    new Refusal(`A group cannot be named ${quoted(name)}: ${cause}. Choose another name.`);
  if (reserved.has(name.toLowerCase())) return refusal("that word is reserved for /tbox commands");
  if (isLongerThan(name, LIMITS.groupNameChars))
    return refusal(`a name holds at most ${LIMITS.groupNameChars} characters`);
  if (/^[+-]/.test(name)) return refusal("a leading + marks a toolset, and a leading - a flag");
  if (!/^[^\s"'`\p{C}]+$/u.test(name)) return refusal("a name is one word, with no quotes or invisible characters");
  return undefined;
}

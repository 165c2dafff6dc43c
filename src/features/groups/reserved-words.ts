import { type Command, commandWords } from "../../commands/command.ts";

/** Reserved whether or not a row starts with them: they would read as a command in the place of a group's name. */
const ALWAYS_RESERVED = [
  ...["status", "list", "chars", "group", "defaults", "tool", "why", "slim", "suggest"],
  ...["on", "off", "auto", "edit", "add", "drop", "remove", "release", "restore"],
];

/** What no new group may be called, in lower case. */
export function reservedWords(commands: readonly Command[]): Set<string> {
  return new Set([...commandWords(commands), ...ALWAYS_RESERVED]);
}

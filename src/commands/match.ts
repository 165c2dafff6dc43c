import type { Command, Parameter } from "./command.ts";

/** How far some words got through a row's syntax. */
export interface Match {
  readonly command: Command;
  readonly values: ReadonlyMap<Parameter, readonly string[]>;
  /** How many of the words fitted. */
  readonly used: number;
  /** The parts of the syntax that no word reached. */
  readonly remaining: Command["syntax"];
}

/** Stops at free text, which is not made of words. */
export function matchWords(command: Command, words: readonly string[]): Match {
  const values = new Map<Parameter, string[]>();
  let used = 0;
  let reached = 0;
  const isOthers = typeof command.syntax[0] === "object" && command.commandWords?.has(words[0]?.toLowerCase() ?? "");
  for (const part of isOthers ? [] : command.syntax) {
    if (isText(part) || readWord(part, words[used]) === undefined) break;
    reached++;
    if (typeof part === "string") {
      used++;
      continue;
    }
    const following = command.syntax[reached];
    const taken: string[] = [];
    for (let value = readWord(part, words[used]); value !== undefined; value = readWord(part, words[used])) {
      taken.push(value);
      used++;
      const endsHere = following !== undefined && readWord(following, words[used]) !== undefined;
      if (part.takes !== "many" || endsHere) break;
    }
    values.set(part, taken);
  }
  return { command, values, used, remaining: command.syntax.slice(reached) };
}

export function isText(part: string | Parameter | undefined): part is Parameter & { takes: "text" } {
  return typeof part === "object" && part.takes === "text";
}

function readWord(part: string | Parameter, word: string | undefined): string | undefined {
  if (word === undefined) return undefined;
  if (typeof part !== "string") return part.read(word);
  return part === word.toLowerCase() ? part : undefined;
}

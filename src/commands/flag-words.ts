// Flags that take a word, such as `--since 7d` or `--since=7d`. They are taken out before the rest is parsed.
import type { CommandTable, Flag } from "./command.ts";

export type FlagWords = ReadonlyMap<string, string>;

interface Taken {
  readonly rest: string;
  readonly flagWords: FlagWords;
  /** One that has no word after it. */
  readonly lacking: Flag | undefined;
}

/** Of the rows that start with the first word, or else of those that start with none. */
export function takeFlagWords({ commands }: CommandTable, typed: string): Taken {
  const flagWords = new Map<string, string>();
  let lacking: Flag | undefined;
  const dashes = typed.search(/(^|\s)--\s/);
  const literal = dashes < 0 ? "" : typed.slice(dashes);
  let head = typed.slice(0, typed.length - literal.length);
  const first = /^\s*(\S*)/.exec(head)?.[1]?.toLowerCase();
  const named = commands.filter(({ syntax }) => syntax[0] === first);
  const rows = named.length > 0 ? named : commands.filter(({ syntax }) => typeof syntax[0] !== "string");
  for (const flag of new Set(rows.flatMap(({ flags = [] }) => flags).filter(({ value }) => value))) {
    const pattern = new RegExp(`(?:^|\\s)--${flag.name}(?:(?:=|\\s+(?!--))("[^"]*"|'[^']*'|\\S+)|=?(?=\\s|$))`, "gi");
    head = head.replace(pattern, (_whole, word: string | undefined) => {
      if (word === undefined) lacking = flag;
      else flagWords.set(flag.name, word.replace(/^(["'])(.*)\1$/s, "$2").trim());
      return "";
    });
  }
  return { rest: head + literal, flagWords, lacking };
}

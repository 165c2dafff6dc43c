import { oneLine } from "../../util/text.ts";
import { boundaryAt } from "./excerpt.ts";
import { wordPattern } from "./query.ts";
import type { BlackboxRecord, Section } from "./record.ts";

export interface Match {
  readonly section: Section;
  readonly word: string;
  /** Where the word starts in the section's text. */
  readonly at: number;
}

const CONTEXT_CHARS = 80;

/** The first match of the word that appears last. A common word appears early, so this is the telling one. */
export function mainMatch({ sections }: BlackboxRecord, words: readonly string[]): Match | undefined {
  const firsts = words.flatMap((word) => {
    const pattern = wordPattern(word);
    const section = sections.find(({ text }) => pattern.test(text));
    return section ? [{ section, word, at: section.text.search(pattern) }] : [];
  });
  return firsts.sort((a, b) => sections.indexOf(a.section) - sections.indexOf(b.section) || a.at - b.at).at(-1);
}

/** The line that shows why a record was found, unless its title does. */
export function matchingLine(record: BlackboxRecord, words: readonly string[]): string | undefined {
  const unseen = words.filter((word) => !wordPattern(word).test(record.title));
  const match = mainMatch(record, unseen);
  if (!match) return undefined;
  const { text } = match.section;
  const lineStart = text.lastIndexOf("\n", match.at) + 1;
  const newline = text.indexOf("\n", match.at);
  const lineEnd = newline < 0 ? text.length : newline;
  const from = boundaryAt(text, Math.max(lineStart, match.at - CONTEXT_CHARS));
  const to = boundaryAt(text, Math.min(lineEnd, match.at + match.word.length + CONTEXT_CHARS));
  return `${from > lineStart ? "…" : ""}${oneLine(text.slice(from, to))}${to < lineEnd ? "…" : ""}`;
}

// Finds a text in stored results, for the model.
import { LIMITS } from "../../policy/limits.ts";
import { grouped, isLongerThan } from "../../util/text.ts";

export const MOST_MATCHES = 40;
/** Of a long line, so much is shown on each side of a match. */
const AROUND_CHARS = 150;

/** A line that holds the query, after its offset. */
export interface Match {
  readonly offset: number;
  readonly line: string;
}

/** In any letter case. */
export function patternOf(query: string): RegExp {
  if (isLongerThan(query, LIMITS.queryChars))
    throw new Error(`A query holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
}

export function* matchesIn(text: string, pattern: RegExp, from = 0): Generator<Match> {
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const before =
      text
        .slice(Math.max(0, match.index - AROUND_CHARS), match.index)
        .split("\n")
        .at(-1) ?? "";
    const [after = ""] = text.slice(pattern.lastIndex, pattern.lastIndex + AROUND_CHARS).split("\n");
    const offset = match.index - before.length;
    pattern.lastIndex += after.length;
    yield { offset, line: `${offset}: ${before}${match[0].slice(0, AROUND_CHARS)}${after}`.toWellFormed() };
  }
}

// Pi's highlighter and Markdown renderer can take more than linear time, so a long text reaches them in pieces.
import { boundaryAt } from "../../src/features/blackbox/excerpt.ts";
import { LIMITS } from "../../src/policy/limits.ts";

/** A range of a text. The newline between two pieces belongs to neither. */
export interface Piece {
  readonly from: number;
  readonly to: number;
}

const PIECE_CHARS = 6_000;
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)/gm;

/** No piece ends inside a match of `sought`, which is global. */
export function piecesOf(text: string, sought: RegExp | undefined): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  while (text.length - from > PIECE_CHARS) {
    const to = from + lengthOfFirst(text.slice(from, from + PIECE_CHARS + LIMITS.queryChars), sought);
    pieces.push({ from, to });
    from = text[to] === "\n" ? to + 1 : to;
  }
  return [...pieces, { from, to: text.length }];
}

/** The line that opened the code block in which a Markdown text ends, if it ends in one. */
export function openFence(markdown: string): string | undefined {
  let open: RegExpExecArray | undefined;
  for (const fence of markdown.matchAll(FENCE)) {
    const [, marks = "", rest = ""] = fence;
    if (!open) open = rest.includes("`") ? undefined : fence;
    else if (marks.startsWith(open[1] ?? "") && rest.trim() === "") open = undefined;
  }
  return open?.[0].slice(0, 100);
}

/** A blank line before an unindented one is the least likely to be inside a comment, a string or a list. */
function lengthOfFirst(text: string, sought: RegExp | undefined): number {
  const most = text.slice(0, PIECE_CHARS);
  const paragraph = [...most.matchAll(/\n\n\S/g)].at(-1)?.index ?? 0;
  if (paragraph > PIECE_CHARS / 2) return paragraph + 1;
  const line = most.lastIndexOf("\n");
  if (line > 0) return line;
  const split = sought && text.matchAll(sought).find(({ index, 0: word }) => index + word.length > PIECE_CHARS);
  return boundaryAt(text, Math.min(split?.index || PIECE_CHARS, PIECE_CHARS));
}

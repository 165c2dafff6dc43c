// Makes a stretch of git's output into a page of text.
import type { Printed } from "./run-git.ts";

/** With its last line, a page is no longer than a result of Pi's own tools. */
export const PAGE_BYTES = 50_000;
/** All that could act on a terminal or reorder a line, but not tabs and the ends of lines. */
const HIDDEN = /(?!\r\n)[^\P{Cc}\n\t]|\p{Bidi_Control}|[\u2028\u2029]/gu;

export function pageOf({ bytes, hasMore }: Pick<Printed, "bytes" | "hasMore">, offset: number): string {
  const page = hasMore ? bytes.subarray(0, breakIn(bytes)) : bytes;
  const text = visible(page.toString());
  // What is spelt out, or is not UTF-8, takes more room as text.
  if (Buffer.byteLength(text) > PAGE_BYTES)
    return pageOf({ bytes: page.subarray(0, Math.floor(page.length / 2)), hasMore: true }, offset);
  if (!hasMore) return text;
  return `${text}${text.endsWith("\n") ? "" : "\n"}[There is more. Repeat the call with offset ${offset + page.length}.]`;
}

/** Spells hidden characters out. To drop them would hide from a review just what it should find. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (hidden) => `\\u${hidden.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** After the last whole line, or in a very long line before the last character, which may be cut. */
function breakIn(bytes: Buffer): number {
  const afterLine = bytes.lastIndexOf("\n") + 1;
  if (afterLine > bytes.length / 2) return afterLine;
  const lastStart = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
  return lastStart > bytes.length / 2 ? lastStart : bytes.length;
}

import { oneLine, safeText } from "../../../util/text.ts";
import { boundaryAt } from "../excerpt.ts";
import type { Section } from "../record.ts";

const TITLE_CHARS = 200;
const TITLE_END_CHARS = 60;
/** Colour codes and spaces can take most of a text, so more is read than is kept. */
const READ_CHARS = 4 * TITLE_CHARS;

/** A text on one line. A long one keeps its start and its end. */
export function titleOf(text: string): string {
  const all = text.trim();
  const line = oneLine(all.length > 2 * READ_CHARS ? `${all.slice(0, READ_CHARS)} … ${all.slice(-READ_CHARS)}` : all);
  if (line.length <= TITLE_CHARS) return line;
  const start = line.slice(0, boundaryAt(line, TITLE_CHARS - TITLE_END_CHARS - 2));
  return `${start}…${line.slice(boundaryAt(line, line.length - TITLE_END_CHARS))}`;
}

/** The whole section. A text that is safe already is not copied, so a record shares it with the session. */
export function safeSection({ title, format, text }: Section): Section {
  // A progress bar redraws itself after a lone CR. As lines, its states stay apart.
  const lines = text.includes("\r") ? text.replace(/\r+\n?/g, "\n") : text;
  return { title, format, text: safeText(lines).trimEnd() };
}

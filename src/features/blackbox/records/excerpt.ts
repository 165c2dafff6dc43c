import { LIMITS } from "../../../policy/limits.ts";
import { oneLine, safeText } from "../../../util/text.ts";
import type { Section } from "../record.ts";

const TITLE_CHARS = 200;
/** Colour codes can take most of a text, so more is read than is kept. */
const READ_AHEAD = 4;

export function titleOf(text: string): string {
  const line = oneLine(text.trimStart().slice(0, TITLE_CHARS * READ_AHEAD));
  return line.length > TITLE_CHARS ? `${head(line, TITLE_CHARS - 1)}…` : line;
}

/** Safe sections that share the limit fairly, so that a long command cannot crowd out its output. */
export function excerpts(sections: readonly Section[]): Section[] {
  const cleaned = sections.map(clean);
  // The list of calls has a limit of its own.
  const sharing = cleaned.filter(({ format }) => format !== "calls").sort((a, b) => a.text.length - b.text.length);
  let room: number = LIMITS.excerptChars;
  for (const [index, section] of sharing.entries()) {
    const share = Math.floor(room / (sharing.length - index));
    if (section.text.length > share) Object.assign(section, { text: head(section.text, share), truncated: true });
    room -= section.text.length;
  }
  return cleaned;
}

function clean({ title, format, text }: Section): Section {
  const read = format === "calls" ? text : head(text, LIMITS.excerptChars * READ_AHEAD);
  // A progress bar redraws itself after a lone CR. As lines, its states stay apart.
  const safe = safeText(read.includes("\r") ? read.replace(/\r+\n?/g, "\n") : read).trimEnd();
  return { title, format, text: safe, truncated: read.length < text.length };
}

/** Never ends in half of a surrogate pair. */
function head(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}

// What JSON and an export hold of a long record: its start, its end and the places that a search found.
import { LIMITS } from "../../policy/limits.ts";
import { plural } from "../../util/text.ts";
import { wordPattern } from "./query.ts";
import type { Section } from "./record.ts";

export interface Excerpt extends Section {
  readonly truncated: boolean;
}

type Range = readonly [from: number, to: number];

const CALLS_CHARS = 200 * LIMITS.nestedCalls;
/** Room for the line that stands for a gap. */
const GAP_CHARS = 50;
const MOST_MATCHES = 5;
/** How much a range gives up at each side in order to hold only whole lines. */
const MOST_TRIMMED = 1 / 4;

/** The sections share the limit fairly, so that a long command cannot crowd out its output. */
export function excerpts(sections: readonly Section[], words: readonly string[]): Excerpt[] {
  // The list of calls has a limit of its own.
  const sharing = sections.filter(({ format }) => format !== "calls").sort((a, b) => a.text.length - b.text.length);
  const shares = new Map<Section, number>();
  let room: number = LIMITS.excerptChars;
  for (const [index, section] of sharing.entries()) {
    const share = Math.min(section.text.length, Math.floor(room / (sharing.length - index)));
    shares.set(section, share);
    room -= share;
  }
  return sections.map((section) => {
    const share = shares.get(section) ?? CALLS_CHARS;
    const truncated = section.text.length > share;
    return { ...section, text: truncated ? shortened(section.text, share, words) : section.text, truncated };
  });
}

/** `at`, or the place before it if a cut there would split a surrogate pair. */
export function boundaryAt(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

function shortened(text: string, most: number, words: readonly string[]): string {
  const matches = words.map((word) => text.search(wordPattern(word))).filter((at) => at >= 0);
  const places = matches.slice(0, MOST_MATCHES).sort((a, b) => a - b);
  const size = Math.floor(most / (places.length + 2)) - GAP_CHARS;
  const starts = [0, ...places.map((at) => at - Math.floor(size / 2)), text.length];
  const pieces: string[] = [];
  let kept = 0;
  for (const wanted of starts) {
    const start = Math.max(0, Math.min(wanted, text.length - size));
    const [from, to] = onLines(text, start, start + size);
    if (from > kept) pieces.push(`\n[… ${plural(from - kept, "character")} left out …]\n`);
    pieces.push(text.slice(Math.max(from, kept), to));
    kept = Math.max(kept, to);
  }
  return pieces.join("");
}

/** Half a line can mislead, as `99` of `4999` does. */
function onLines(text: string, from: number, to: number): Range {
  const slack = Math.floor((to - from) * MOST_TRIMMED);
  const first = from === 0 ? -1 : text.slice(from, from + slack).indexOf("\n");
  const last = to === text.length ? -1 : text.slice(to - slack, to).lastIndexOf("\n");
  return [boundaryAt(text, from + first + 1), boundaryAt(text, last < 0 ? to : to - slack + last)];
}

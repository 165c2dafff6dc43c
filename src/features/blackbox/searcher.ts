import { matcherOf, parseQuery, type Query } from "./query.ts";
import type { BlackboxRecord } from "./record.ts";

/** A search that goes on in steps, so that no amount of text holds up a key. */
export interface Scan {
  /** Those found so far, in the records' order. */
  readonly matches: readonly BlackboxRecord[];
  readonly isDone: () => boolean;
  readonly step: () => void;
}

interface Remembered extends Scan {
  readonly query: Query;
  /** The records that it has neither taken nor ruled out. */
  readonly unread: () => readonly BlackboxRecord[];
  /** How many records a narrower query would have to read. */
  readonly candidates: () => number;
}

const REMEMBERED_SEARCHES = 64;
/** The characters read times the letters sought, which bounds the work. A step takes a few milliseconds at most. */
const STEP_WORK = 2_000_000;

/** Search as you type: a longer query skips what a shorter one has ruled out, and Backspace resumes its own. */
export function createSearcher(records: readonly BlackboxRecord[]): (text: string) => Scan {
  const earlier: Remembered[] = [];
  return (text) => {
    const query = parseQuery(text);
    const wider = earlier.filter((scan) => narrows(query, scan.query));
    const same = wider.find((scan) => narrows(scan.query, query));
    if (same) return same;
    const [base] = wider.sort((a, b) => a.candidates() - b.candidates());
    const scan = scanOf(base ? base.matches.concat(base.unread()) : records, query);
    if (earlier.push(scan) > REMEMBERED_SEARCHES) earlier.shift();
    return scan;
  };
}

function scanOf(records: readonly BlackboxRecord[], query: Query): Remembered {
  const isMatch = matcherOf(query);
  const letters = query.words.join("").length;
  const matches: BlackboxRecord[] = [];
  let next = 0;
  const step = (): void => {
    for (let work = 0; work < STEP_WORK; next++) {
      const record = records[next];
      if (!record) return;
      if (isMatch(record)) matches.push(record);
      for (const { text } of record.sections) work += text.length * letters;
    }
  };
  return {
    query,
    matches,
    step,
    isDone: () => next === records.length,
    unread: () => records.slice(next),
    candidates: () => matches.length + records.length - next,
  };
}

/** Whether every match of `narrow` is a match of `wide`. */
function narrows(narrow: Query, { words, ...filters }: Query): boolean {
  return (
    Object.entries(filters).every(([key, value]) => narrow[key as keyof Query] === value) &&
    words.every((word) => narrow.words.some((longer) => longer.includes(word)))
  );
}

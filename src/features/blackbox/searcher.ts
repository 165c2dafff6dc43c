import { filterRecords, parseQuery, type Query } from "./query.ts";
import type { BlackboxRecord } from "./record.ts";

const REMEMBERED_SEARCHES = 64;

/** Search as you type: a longer query looks only through a shorter one's matches, and Backspace finds its own ready. */
export function createSearcher(records: readonly BlackboxRecord[]): (text: string) => readonly BlackboxRecord[] {
  const earlier: { query: Query; matches: readonly BlackboxRecord[] }[] = [];
  return (text) => {
    const query = parseQuery(text);
    const wider = earlier.filter((search) => narrows(query, search.query));
    const same = wider.find((search) => narrows(search.query, query));
    if (same) return same.matches;
    const [base] = wider.sort((a, b) => a.matches.length - b.matches.length);
    const words = query.words.filter((word) => !base?.query.words.includes(word));
    const matches = filterRecords(base?.matches ?? records, { ...query, words });
    if (earlier.push({ query, matches }) > REMEMBERED_SEARCHES) earlier.shift();
    return matches;
  };
}

/** Whether every match of `narrow` is a match of `wide`. */
function narrows(narrow: Query, { words, ...filters }: Query): boolean {
  return (
    Object.entries(filters).every(([key, value]) => narrow[key as keyof Query] === value) &&
    words.every((word) => narrow.words.some((longer) => longer.includes(word)))
  );
}

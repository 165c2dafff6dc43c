import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { eng } from "stopword";
import { wordsOf } from "./words.ts";

export interface Searchable {
  readonly name: string;
  /** All that describes it, its name included. */
  readonly text: string;
}

/** The names that match a query, best first. */
export type Ranker = (query: string) => string[];

const STOP_WORDS: ReadonlySet<string> = new Set(eng);
const UNSPACED_RUN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

/** BM25 with its textbook constants, over stemmed words. */
export function createRanker(items: readonly Searchable[]): Ranker {
  const index = new MiniSearch<Searchable>({ idField: "name", fields: ["text"], tokenize: termsOf });
  index.addAll(items);
  const names = new Map(items.map(({ name }) => [name.toLowerCase(), name]));
  const search = (query: string, prefix: boolean): string[] =>
    index
      .search(query, { prefix, bm25: { k: 1.2, b: 0.75, d: 0 }, tokenize: (text) => [...new Set(termsOf(text))] })
      // MiniSearch multiplies BM25 by the number of terms that match, which favours long descriptions.
      .map(({ id, score, queryTerms }) => ({ name: String(id), score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score)
      .map(({ name }) => name);

  return (query) => {
    const whole = search(query, false);
    const ranked = whole.length > 0 ? whole : search(query, true);
    const exact = names.get(query.trim().toLowerCase());
    return exact === undefined ? ranked : [exact, ...ranked.filter((name) => name !== exact)];
  };
}

function termsOf(text: string): string[] {
  const words = wordsOf(text.replace(UNSPACED_RUN, characterPairs));
  return words.filter((word) => !STOP_WORDS.has(word)).map(stemmer);
}

/** Scripts that put no spaces between words are matched two characters at a time. */
function characterPairs(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return ` ${pairs.join(" ") || run} `;
}

import { stemmer } from "stemmer";
import { eng } from "stopword";
import { wordsOf } from "./words.ts";

export interface Searchable {
  readonly name: string;
  /** All that describes it, its name included. */
  readonly text: string;
}

/** The items that match a query, best first. */
export type Ranker<Item> = (query: string) => Item[];

interface Posting {
  readonly item: number;
  weight: number;
}

// BM25's textbook constants.
const K1 = 1.2;
const B = 0.75;

const STOP_WORDS: ReadonlySet<string> = new Set(eng);
const UNSPACED_RUN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

/** BM25 over stemmed words. A tool's exact name comes first, and words match by their start only if none does whole. */
export function createRanker<Item extends Searchable>(items: readonly Item[]): Ranker<Item> {
  const index = weighTerms(items.map(({ text }) => termsOf(text)));
  const named = new Map(items.map((item) => [item.name.toLowerCase(), item]));
  const startingLike = (term: string): string[] => [...index.keys()].filter((known) => known.startsWith(term));

  return (query) => {
    const asked = termsOf(query);
    const terms = asked.some((term) => index.has(term)) ? asked : asked.flatMap(startingLike);
    const scores = new Map<number, number>();
    for (const term of new Set(terms)) {
      for (const { item, weight } of index.get(term) ?? []) scores.set(item, (scores.get(item) ?? 0) + weight);
    }
    const ranked = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).flatMap(([item]) => items[item] ?? []);
    const exact = named.get(query.trim().toLowerCase());
    return exact ? [exact, ...ranked.filter((item) => item !== exact)] : ranked;
  };
}

/** What each term adds to each item that has it. Worked out ahead, so that a search only adds up. */
function weighTerms(texts: readonly (readonly string[])[]): Map<string, Posting[]> {
  const meanLength = texts.reduce((total, { length }) => total + length, 0) / texts.length;
  const index = new Map<string, Posting[]>();
  for (const [item, terms] of texts.entries()) {
    const saturation = K1 * (1 - B + (B * terms.length) / meanLength);
    for (const [term, { length: count }] of Map.groupBy(terms, (term) => term)) {
      const postings = index.get(term) ?? [];
      postings.push({ item, weight: (count * (K1 + 1)) / (count + saturation) });
      index.set(term, postings);
    }
  }
  for (const postings of index.values()) {
    const rarity = Math.log(1 + (texts.length - postings.length + 0.5) / (postings.length + 0.5));
    for (const posting of postings) posting.weight *= rarity;
  }
  return index;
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

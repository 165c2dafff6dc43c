import { stemmer } from "stemmer";
import { eng } from "stopword";
import { sum } from "../../util/lists.ts";
import { eachInTurn } from "../../util/pace.ts";
import { looseName, wordsOf } from "./words.ts";

export interface Searchable {
  /** The loose forms of its name. */
  readonly names: readonly string[];
  /** What describes it, its name included. */
  readonly text: string;
  /** What its parameters say of themselves, which tells less of what it is for. */
  readonly aside: string;
}

/** The items that match a query, best first. The first `named` of them are those that it names. */
export type Ranker<Item> = (query: string) => { ranked: Item[]; named: number };

interface Posting {
  readonly item: number;
  weight: number;
}

// BM25's textbook constants.
const K1 = 1.2;
const B = 0.75;
const ASIDE_WEIGHT = 0.3;

const STOP_WORDS: ReadonlySet<string> = new Set(eng);
const UNSPACED_RUN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;

/** BM25 over stemmed words. Tools that the query names come first, and words match by their start only if none does whole. */
export async function createRanker<Item extends Searchable>(items: readonly Item[]): Promise<Ranker<Item>> {
  const texts: Map<string, number>[] = [];
  await eachInTurn(items, (item) => texts.push(countTerms(item)));
  const index = await weighTerms(texts);
  const bearers = Map.groupBy(
    items.flatMap((item) => item.names.map((name) => ({ name, item }))),
    ({ name }) => name,
  );
  const bearersOf = (word: string): Item[] => bearers.get(looseName(word))?.map(({ item }) => item) ?? [];
  const startingLike = (term: string): string[] => [...index.keys()].filter((known) => known.startsWith(term));

  return (query) => {
    const asked = termsOf(query);
    const terms = asked.some((term) => index.has(term)) ? asked : asked.flatMap(startingLike);
    const ranked = bestFirst(
      items,
      new Set(terms).values().map((term) => index.get(term) ?? []),
    );
    const named = new Set(namesIn(query, (word) => bearers.has(looseName(word))).flatMap(bearersOf));
    return { ranked: named.size > 0 ? [...new Set([...named, ...ranked])] : ranked, named: named.size };
  };
}

/** The items that have one of the terms. A common word matches thousands, so nothing is allocated for each. */
function bestFirst<Item>(items: readonly Item[], terms: Iterable<readonly Posting[]>): Item[] {
  const scores = new Float64Array(items.length);
  const scoreOf = (item: number): number => scores[item] ?? 0;
  const found: number[] = [];
  for (const postings of terms)
    for (const { item, weight } of postings) {
      if (scoreOf(item) === 0) found.push(item);
      scores[item] = scoreOf(item) + weight;
    }
  return found.sort((a, b) => scoreOf(b) - scoreOf(a) || a - b).map((item) => items[item] as Item);
}

/** In a sentence, a plain word such as "read" is a word, whatever tool has it for a name. */
function namesIn(query: string, isName: (word: string) => boolean): string[] {
  const words = query.match(/[\p{L}\p{N}_]+(?:[-./:][\p{L}\p{N}_]+)*/gu) ?? [];
  return words.every(isName) ? words : words.filter((word) => isName(word) && wordsOf(word).length > 1);
}

function countTerms({ text, aside }: Searchable): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of termsOf(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  for (const term of termsOf(aside)) counts.set(term, (counts.get(term) ?? 0) + ASIDE_WEIGHT);
  return counts;
}

/** What each term adds to each item that has it. Worked out ahead, so that a search only adds up. */
async function weighTerms(texts: readonly ReadonlyMap<string, number>[]): Promise<Map<string, Posting[]>> {
  const lengths = texts.map((terms) => sum(terms.values()));
  const meanLength = sum(lengths) / texts.length;
  const index = new Map<string, Posting[]>();
  await eachInTurn(texts.entries(), ([item, terms]) => {
    const saturation = K1 * (1 - B + (B * (lengths[item] ?? 0)) / meanLength);
    for (const [term, count] of terms) {
      const postings = index.get(term) ?? [];
      postings.push({ item, weight: (count * (K1 + 1)) / (count + saturation) });
      index.set(term, postings);
    }
  });
  await eachInTurn(index.values(), (postings) => {
    const rarity = Math.log(1 + (texts.length - postings.length + 0.5) / (postings.length + 0.5));
    for (const posting of postings) posting.weight *= rarity;
  });
  return index;
}

function termsOf(text: string): string[] {
  const words = wordsOf(text.normalize("NFKC").replace(UNSPACED_RUN, characterPairs));
  return words.filter((word) => !STOP_WORDS.has(word)).map(stemmer);
}

/** Scripts that put no spaces between words, or before particles as Korean does, are matched two characters at a time. */
function characterPairs(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return ` ${pairs.join(" ") || run} `;
}

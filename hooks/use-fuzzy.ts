import Fuse from "fuse.js";
import { useMemo } from "react";
import type { Span, Style } from "../components/common/line.ts";
import { FUZZY_OPTIONS, fuzzySearch } from "./fuzzy-search.ts";

/** Fuse searches a longer query in pieces of 32 characters, each at full cost. No name needs more than two. */
const LONGEST_FUZZY_QUERY = 64;

/** The items whose text matches, best first. Undefined for a blank query. Both lists must be memoised. */
export function useFuzzy<Item>(
  items: readonly Item[],
  texts: readonly string[],
  query: string,
): readonly Item[] | undefined {
  const wanted = query.trim().slice(0, LONGEST_FUZZY_QUERY);
  return useMemo(
    () => (wanted === "" ? undefined : fuzzySearch(texts, wanted).flatMap((index) => items[index] ?? [])),
    [items, texts, wanted],
  );
}

/** The text with its matched letters marked. For rows on screen only: finding the letters is the costly part. */
export function highlighted(text: string, query: string, style: Style = {}): Span[] {
  const spans: Span[] = [];
  let at = 0;
  for (const [first, last] of matchedRanges(text, query.trim().slice(0, LONGEST_FUZZY_QUERY))) {
    if (first < at) continue;
    spans.push({ ...style, text: text.slice(at, first) });
    spans.push({ text: text.slice(first, last + 1), tone: "accent", bold: true, underline: true });
    at = last + 1;
  }
  return [...spans, { ...style, text: text.slice(at) }];
}

function matchedRanges(text: string, query: string): readonly (readonly [number, number])[] {
  if (query === "") return [];
  // Fuse also marks stray letters far from the match, so an exact occurrence goes first.
  const exact = text.toLowerCase().indexOf(query.toLowerCase());
  if (exact >= 0) return [[exact, exact + query.length - 1]];
  const [result] = new Fuse([text], { ...FUZZY_OPTIONS, includeMatches: true, minMatchCharLength: 2 }).search(query);
  return result?.matches?.[0]?.indices ?? [];
}

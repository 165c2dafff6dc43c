import Fuse, { type IFuseOptions } from "fuse.js";

export const FUZZY_OPTIONS = {
  threshold: 0.34,
  ignoreLocation: true,
  ignoreDiacritics: true,
  ignoreFieldNorm: true,
} as const satisfies IFuseOptions<string>;

/** Fuse matches a longer query in pieces of this length, and any piece will do. */
const FUSE_PIECE = 32;
const ASCII = /^[ -~]*$/;

/** The indexes of the texts that match a query, best first. */
export function fuzzySearch(texts: readonly string[], query: string): number[] {
  // One typo in three letters matches too much: "mcp" would find "npm:pi".
  const threshold = query.length > 3 ? FUZZY_OPTIONS.threshold : 0;
  const mayMatch = sieve(query, Math.floor(query.length * threshold));
  const indexes = [...texts.keys()].filter((index) => mayMatch(texts[index] ?? ""));
  const candidates = indexes.map((index) => texts[index] ?? "");
  // Stripping accents is a fifth of Fuse's work.
  const ignoreDiacritics = ![query, ...candidates].every((text) => ASCII.test(text));
  const fuse = new Fuse(candidates, { ...FUZZY_OPTIONS, threshold, ignoreDiacritics });
  return fuse.search(query).map(({ refIndex }) => indexes[refIndex] ?? 0);
}

/** Spares Fuse most texts: cut a query into one piece more than it may have typos, and a match holds one whole. */
function sieve(query: string, typos: number): (text: string) => boolean {
  if (query.length > FUSE_PIECE || !ASCII.test(query)) return () => true;
  const cut = (piece: number): number => Math.floor((piece * query.length) / (typos + 1));
  const pieces = Array.from({ length: typos + 1 }, (_, piece) => query.slice(cut(piece), cut(piece + 1)).toLowerCase());
  return (text) => {
    const lower = text.toLowerCase();
    return pieces.some((piece) => lower.includes(piece)) || !ASCII.test(text);
  };
}

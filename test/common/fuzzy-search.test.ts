import * as fc from "fast-check";
import Fuse from "fuse.js";
import { expect, test } from "vitest";
import { FUZZY_OPTIONS, fuzzySearch } from "../../hooks/fuzzy-search.ts";

const text = (letters, maxLength) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength });

test("the sieve changes neither what Fuse finds nor its order", async () => {
  const texts = fc.array(fc.oneof(text("abcdE_", 40), text("abcdé", 20)), { minLength: 20, maxLength: 40 });
  let found = 0;
  await fc.assert(
    fc.property(texts, fc.oneof(text("abcDe_", 12), text("abcÉ", 40)), (names, query) => {
      const threshold = query.length > 3 ? FUZZY_OPTIONS.threshold : 0;
      const expected = new Fuse(names, { ...FUZZY_OPTIONS, threshold }).search(query).map(({ refIndex }) => refIndex);
      expect(fuzzySearch(names, query)).toEqual(expected);
      found += expected.length;
    }),
    { seed: 8, numRuns: 1_000 },
  );
  expect(found).toBeGreaterThan(1_000);
});

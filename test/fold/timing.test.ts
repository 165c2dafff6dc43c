import { expect, test } from "vitest";
import { emptyJournal } from "../../src/features/fold/journal.ts";
import { termsOf } from "../../src/features/fold/settings.ts";
import { worthFolding } from "../../src/features/fold/timing.ts";
import { createPlaceFinder } from "../../src/pi/request/places.ts";

const TENTH = { anew: 1, cached: 0.1 };
const candidate = (id, chars, rebilledChars) => ({ id, note: "", chars, rebilledChars });
const chosen = (candidates, rates, requests = 100) =>
  worthFolding(candidates, { ...emptyJournal(), requests }, rates).map(({ id }) => id);

test("a batch waits until it is worth the cache at the model's prices", () => {
  const batch = [candidate("a", 20_000, 50_000)];
  expect(chosen(batch, TENTH)).toEqual(["a"]);
  expect(chosen(batch, TENTH, 10)).toEqual([]);
  expect(chosen(batch, { anew: 1, cached: 0.01 })).toEqual([]);
  expect(chosen([candidate("a", 300, 50_000)], { anew: 1, cached: 1 }, 1)).toEqual(["a"]);
});

test("a small result far back stays out of a batch", () => {
  expect(chosen([candidate("near", 40_000, 50_000), candidate("far", 400, 300_000)], TENTH)).toEqual(["near"]);
});

test("the recent part is 50,000 characters, or a fifth of a small window", () => {
  const none = { global: {}, project: {} };
  expect([200_000, 16_000, undefined].map((window) => termsOf(none, window).recentChars)).toEqual([
    50_000, 12_800, 50_000,
  ]);
});

test("results are found again after a request that moved them", () => {
  const find = createPlaceFinder();
  const [system, result, user] = ["system", "toolResult", "user"].map((role, timestamp) => ({ role, timestamp }));
  expect(find([system, result, user]).results).toEqual([1]);
  expect(find([system, result, user, system, result])).toEqual({ system: [0, 3], results: [1, 4] });
  expect(find([system, user, result, user, system, result])).toEqual({ system: [0, 4], results: [2, 5] });
});

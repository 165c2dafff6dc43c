import { expect, test } from "vitest";
import { choiceEntry, ENTRY, ownEntry } from "../../src/policy/entries.ts";
import { emptyLedger, extendLedger } from "../../src/policy/ledger.ts";

const written = (...entries) => entries.map((entry) => ({ type: "custom", ...entry }));

test("extending a ledger leaves the earlier one as it was", () => {
  const first = extendLedger(emptyLedger(), written(ownEntry(ENTRY.held, { removed: ["a", "b"] })));
  const second = extendLedger(first, written(choiceEntry("key", false)));
  const third = extendLedger(
    second,
    written(ownEntry(ENTRY.held, { released: ["a"] }), ownEntry(ENTRY.held, { dormant: ["c"] })),
  );

  expect(Object.fromEntries(third.held)).toEqual({ b: "parked", c: "dormant" });
  for (const { held } of [first, second]) expect(Object.fromEntries(held)).toEqual({ a: "parked", b: "parked" });
  expect([first.choices.size, second.choices.size]).toEqual([0, 1]);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { concealedIn } from "../../src/policy/concealed.ts";

const TOOLS = ["a", "b", "c"];
const masks = fc.dictionary(fc.constantFrom(...TOOLS), fc.constantFrom("toolset", "rule", "on-demand"));
const names = fc.subarray(TOOLS);

test("what is concealed follows the masks, the record and the active set, whichever of them were asked about before", () => {
  const several = (each) => fc.array(each, { minLength: 2, maxLength: 3 });
  fc.assert(
    fc.property(several(masks), several(names), several(names), (allMasks, records, activeSets) => {
      const ledgers = records.map((record) => ({ concealed: new Set(record) }));
      for (const masked of allMasks.map((each) => new Map(Object.entries(each))))
        for (const ledger of ledgers)
          for (const active of activeSets) {
            const isBack = (name) => active.includes(name) && !masked.has(name);
            const wanted = TOOLS.filter(
              (name) => masked.get(name) === "on-demand" || (ledger.concealed.has(name) && !isBack(name)),
            );
            expect(concealedIn({ masked, ledger }, () => active)).toEqual(new Set(wanted));
          }
    }),
  );
});

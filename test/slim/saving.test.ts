import { expect, test } from "vitest";
import { SLIM_EFFECT } from "../../src/features/slim/saving.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";

test.each([
  [{ globalSettings: { tbox: { slim: "true" } } }, /neither true nor false/],
  [{ projectSettings: { tbox: { slim: true } } }, /project's settings is ignored/],
])("slim set as in %j is off, and says why", (sample, warning) => {
  expect(SLIM_EFFECT.saving(sampleSnapshot(sample))).toMatchObject({
    amount: { enabled: false },
    warnings: [expect.stringMatching(warning)],
  });
});

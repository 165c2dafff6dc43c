import { expect, test } from "vitest";
import { SLIM, SLIM_EFFECT } from "../../src/features/slim/saving.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";

test.each([
  [{ globalSettings: { tbox: { slim: "true" } } }, /true or false, without quotes/],
  [{ projectSettings: { tbox: { slim: true } } }, /Move it to the global settings/],
])("slim set as in %j is off, and says why", (sample, warning) => {
  const snapshot = sampleSnapshot(sample);
  expect(SLIM_EFFECT.saving(snapshot).amount.enabled).toBe(false);
  expect(SLIM.ignored(snapshot.options)).toMatchObject([{ why: expect.stringMatching(warning) }]);
});

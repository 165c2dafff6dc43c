import { expect, test } from "vitest";
import { Pricer } from "../../src/cost/pricer.ts";
import { idleSource, metered } from "../../src/store/metering.ts";
import { selectToolsets } from "../../src/store/summaries.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { sampleTool } from "../../stories/sample-tools.ts";

test("a toolset's cost follows the prompt, also while the snapshot stays the same", () => {
  let pricer = new Pricer();
  const state = sampleSnapshot({ tools: [sampleTool("lookup")], specs: [] });
  const snapshot = metered(state, { ...idleSource(pricer), pricer: () => pricer });
  const [before] = selectToolsets(snapshot);
  pricer = new Pricer({ snippets: { lookup: "Looks something up" } });
  const [after] = selectToolsets(snapshot);

  expect(after.chars).toBeGreaterThan(before.chars);
});

import { afterEach, expect, test, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { Discipline } from "../../src/features/discipline/discipline.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { scratchFolder } from "../support/scratch.ts";

afterEach(() => vi.unstubAllEnvs());

test("a missing program is an obstacle only when Pi is offline or has failed to download it", () => {
  const discipline = new Discipline({ store: createStore(() => sampleSnapshot()), activationFor() {} });
  const empty = scratchFolder();
  vi.stubEnv("PATH", empty);
  vi.stubEnv("PI_CODING_AGENT_DIR", empty);

  vi.stubEnv("PI_OFFLINE", "True");
  expect(discipline.obstacle("grep")).toContain("needs rg");
  vi.stubEnv("PI_OFFLINE", "");
  expect(discipline.obstacle("grep")).toBeUndefined();
  discipline.failedDownloads.add("grep");
  expect(discipline.obstacle("grep")).toContain("needs rg");
});

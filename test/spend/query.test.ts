import { expect, onTestFinished, test, vi } from "vitest";
import { readPeriod } from "../../src/features/spend/query.ts";
import { localTime } from "../../src/util/text.ts";

const NOW = Date.parse("2026-03-10T15:00:00Z");
const startOf = (word) => localTime(readPeriod(word, NOW).since);

test.each([
  ["7d", "2026-03-04 00:00:00"],
  [" 7D ", "2026-03-04 00:00:00"],
  ["1w", "2026-03-04 00:00:00"],
  ["30days", "2026-02-09 00:00:00"],
  ["1d", "2026-03-10 00:00:00"],
  ["Today", "2026-03-10 00:00:00"],
  ["yesterday", "2026-03-09 00:00:00"],
  ["2026-03-01", "2026-03-01 00:00:00"],
  ["2026-3-1", "2026-03-01 00:00:00"],
  ["all", ""],
])("%j starts at %j", (word, start) => {
  expect(startOf(word)).toBe(start);
});

test("a period starts at local midnight, also across a change of the clocks", () => {
  vi.stubEnv("TZ", "America/New_York");
  onTestFinished(vi.unstubAllEnvs);
  expect(new Date(readPeriod("7d", NOW).since).toISOString()).toBe("2026-03-04T05:00:00.000Z");
  expect(new Date(readPeriod("today", NOW).since).toISOString()).toBe("2026-03-10T04:00:00.000Z");
});

test.each(["", "7", "0d", "-3d", "1.5d", "last week", "2026-02-30", "03/01/2026", "99999d"])(
  "%j is refused",
  (word) => {
    expect(() => readPeriod(word, NOW)).toThrow(/is no period\. --since takes days \(7d\)/);
  },
);

test("a date in the future is refused", () => {
  expect(() => readPeriod("2026-03-11", NOW)).toThrow(
    "2026-03-11 is in the future. Give --since a date up to 2026-03-10.",
  );
});

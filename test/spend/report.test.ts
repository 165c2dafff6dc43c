import { expect, test } from "vitest";
import { explored, NOW, sampleMonth, sampleSource } from "../../stories/spend/sample-spend.ts";
import { madeLines } from "../support/made-history.ts";
import { MadeSession } from "../support/made-session.ts";
import { CLAUDE } from "../support/model/claude.ts";
import { answersIn, partIn, recorded, reportOf, sum } from "./support.ts";

const MONTH = sampleMonth(14);
const GPT = {
  ...CLAUDE,
  provider: "openai",
  id: "gpt",
  api: "openai-responses",
  cost: { input: 2, output: 8, cacheRead: 0.2, cacheWrite: 0 },
};
const FREE = { ...CLAUDE, id: "local", cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };
const made = (shape) => madeLines({ seed: 900, project: "/p", startedAt: NOW - 3_600_000, requests: 12, ...shape });

test("every list adds up to what was recorded, and next to nothing is left undivided", async () => {
  const files = [...MONTH, made({ model: GPT, requests: 90 }), made({ seed: 901, model: FREE })];
  const report = await reportOf(files);
  expect(report.total.cost).toBeCloseTo(recorded(files.flat()), 9);
  for (const list of ["days", "projects", "models", "sessions", "parts"]) {
    expect(sum(report[list]), list).toBeCloseTo(report.total.cost, 8);
    expect(Math.abs(sum(report[list], "tokens") - report.total.tokens), list).toBeLessThan(report[list].length);
  }
  for (const { id, cost, details } of report.parts)
    if (details.length > 0) expect(sum(details), id).toBeCloseTo(cost, 9);
  expect(Math.abs(partIn(report, "other")?.cost ?? 0)).toBeLessThan(report.total.cost / 50);
  expect(report.parts.filter(({ id, cost }) => cost < 0 && id !== "other")).toEqual([]);
  const reads = answersIn(files.flat()).flatMap(({ message }) => message.content.filter(({ name }) => name === "read"));
  expect(report.tools[0]).toMatchObject({ tool: "read", calls: reads.length, cost: partIn(report, "tool:read").cost });
  expect(report.leftOut).toEqual([]);
});

test("a result is charged for its first sending and for each one after it", async () => {
  const session = new MadeSession();
  session.turn({ tool: "read", chars: 260_000 });
  session.turns(10, { tool: "bash", chars: 5 });
  const report = await reportOf([session.entries]);
  // 100,000 tokens, written once at $6.25 a million and read nine times at $0.50.
  expect(partIn(report, "tool:read", "results").cost).toBeCloseTo(0.625 + 9 * 0.05, 2);
  expect(partIn(report, "tool:bash").cost).toBeLessThan(0.02);
});

test("a lost cache is a part of its own, with its cause and what it added", async () => {
  const session = new MadeSession().turns(5, { chars: 52_000 });
  const lost = session.sent;
  session.turn({ pause: 1_200, read: 0 });
  const report = await reportOf([session.entries]);
  expect(report.total.losses).toBe(1);
  expect(partIn(report, "lost").details).toEqual([
    { id: "expired", name: "It expired", cost: expect.closeTo((lost * (6.25 - 0.5)) / 1e6, 3), tokens: 0 },
  ]);
});

test("a session that records no prompt and no tools gets one row for both", async () => {
  const old = made({}).filter(({ message }) => message?.role !== "system");
  const report = await reportOf([old]);
  const whole = await reportOf([made({})]);
  const head = whole.parts.flatMap((part) =>
    /^(prompt|file:|skill:)/.test(part.id) ? part : part.details.filter(({ id }) => id === "declaration"),
  );
  expect(partIn(report, "unrecorded").cost / sum(head)).toBeCloseTo(1, 1);
  expect(partIn(report, "tool:read", "declaration")).toBeUndefined();
});

test("summaries, cache warming and a tool's own model are counted where they belong", async () => {
  const session = new MadeSession().turns(3);
  const usage = (total) => ({ input: 100, output: 10, cacheRead: 0, cacheWrite: 0, cost: { total } });
  session.entries.at(-1).message.usage = usage(0.25);
  session.add({ type: "usage", kind: "cache_warm", provider: "anthropic", model: CLAUDE.id, usage: usage(0.5) });
  session.add({ type: "branch_summary", summary: "What was tried.", usage: usage(1) });
  const report = await reportOf([session.entries]);
  expect(report.total.cost).toBeCloseTo(recorded(session.entries), 9);
  expect(
    [partIn(report, "tool:bash", "model"), partIn(report, "warming"), partIn(report, "summaries")].map(
      ({ cost }) => cost,
    ),
  ).toEqual([0.25, 0.5, 1]);
});

test("a period takes the requests of its days, also from a session that began before it", async () => {
  const lines = made({ startedAt: new Date(2026, 2, 1, 23, 50).getTime(), requests: 80 });
  const today = lines.filter(({ timestamp }) => Date.parse(timestamp) >= new Date(2026, 2, 2).getTime());
  const report = await reportOf([lines], { since: "today" });
  expect(answersIn(today).length).toBeLessThan(80);
  expect(report.days).toMatchObject([{ day: "2026-03-02", requests: answersIn(today).length }]);
  expect(sum(report.parts)).toBeCloseTo(recorded(today), 9);
});

test("with no prices, all is in tokens", async () => {
  const report = await reportOf(sampleMonth(3, { model: FREE }));
  expect(report).toMatchObject({ unit: "tokens", total: { cost: 0 } });
  expect(report.parts[0].id).toBe("tool:read");
  expect(report.whatIf[0]).toMatchObject({
    saving: 0,
    share: expect.closeTo(report.whatIf[0].tokens / report.total.tokens, 4),
  });
});

test.each([
  [[]],
  [[0]],
  [[0, 0]],
  [["project", 0]],
  [["project", 1, 1]],
  [["day", 0]],
  [["model", 0, "session", 2]],
  [["session", 0]],
])("at %j, each listing adds up to the row that was opened", async (way) => {
  const explorer = await explored(await sampleSource(MONTH), ...way);
  const { places } = explorer.store.getState();
  const { level, from } = places.at(-1);
  expect(places).toHaveLength(way.filter(Number.isInteger).length + 1);
  expect(level.cost).toBeCloseTo(from?.row.cost ?? recorded(MONTH.flat()), 8);
  for (const [listing, rows] of level.listings)
    if (listing !== "result") expect(sum(rows), listing).toBeCloseTo(level.cost, 8);
});

test("a tool's results in a session add up to that tool's row there", async () => {
  const explorer = await explored(await sampleSource(MONTH), 0, 0, 0);
  const { level, listing, from } = explorer.store.getState().places.at(-1);
  const rows = level.listings.get(listing);
  expect(listing).toBe("result");
  expect(rows.filter(({ name }) => !name.startsWith("read "))).toEqual([]);
  expect(sum(rows)).toBeCloseTo(from.row.cost, 8);
});

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Replay } from "../../src/cost/replay.ts";
import { MadeSession } from "../support/made-session.ts";
import { CLAUDE } from "../support/model/claude.ts";

const OTHER = {
  ...CLAUDE,
  provider: "acme",
  id: "acme-1",
  api: "openai-completions",
  cost: { input: 1, output: 5, cacheRead: 0.1 },
};
const tariffOf = (session) => session.account().tariff(session.model);
const recorded = ({ entries }) =>
  entries.reduce((sum, entry) => sum + ((entry.message ?? entry).usage?.cost.total ?? 0), 0);

test("with no edit a replay gives the recorded bill, and the lines add up to the provider's count", async () => {
  const turn = fc.record({
    chars: fc.integer({ min: 0, max: 8_000 }).map((fifth) => fifth * 5),
    pause: fc.constantFrom(5, 60, 4_000),
    kept: fc.constantFrom(1, 1, 0.5, 0),
    unseen: fc.constantFrom(0, 0, 5_000, -1_500),
    compacts: fc.integer({ max: 9, min: 0 }).map((draw) => draw === 0),
  });
  const property = fc.property(
    fc.constantFrom(CLAUDE, OTHER),
    fc.array(turn, { minLength: 1, maxLength: 30 }),
    (model, turns) => {
      const session = new MadeSession(model);
      for (const { kept, unseen, compacts, ...rest } of turns) {
        if (compacts && session.entries.length > 2) {
          const usage = { input: 900, output: 100, cacheRead: 0, cacheWrite: 0, cost: { total: 0.007 } };
          session.add({ type: "compaction", summary: "So far.", firstKeptEntryId: session.entries.at(-2).id, usage });
          session.tokens = 9_000;
        }
        session.tokens = Math.max(3_000, session.tokens + unseen);
        session.turn({ ...rest, read: Math.floor(Math.min(session.sent, session.tokens) * kept) });
      }
      const account = session.account({ compaction: () => ({ limit: 60_000, keptTokens: 2_000 }) });
      expect(new Replay(account).bill.dollars).toBeCloseTo(recorded(session), 9);
      expect(account.conversation.sent).toBe(session.sent);
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 200 });
});

describe("a model's tariff", () => {
  test("starts from its family, and follows the provider's counts", () => {
    expect(tariffOf(new MadeSession())).toMatchObject({
      charsPerToken: expect.closeTo(2.6),
      isCounted: false,
      hits: "markers",
    });
    expect(tariffOf(new MadeSession(CLAUDE, 5).turns(4)).charsPerToken).toBeCloseTo(5, 0);
    expect(tariffOf(new MadeSession({ ...OTHER, id: "gpt-5.6-sol" }))).toMatchObject({
      hits: "endings",
      lifeSeconds: 1_800,
    });
  });

  test("prices writes for an hour at twice the input, and keeps them for an hour", () => {
    expect(tariffOf(new MadeSession().turns(2))).toMatchObject({ anew: 1.25, lifeSeconds: 300 });
    expect(tariffOf(new MadeSession().turns(2, { cacheWrite1h: 1 }))).toMatchObject({ anew: 2, lifeSeconds: 3_600 });
  });

  test("takes the cache's life from several pauses, and not from one", () => {
    const life = (count, each) => tariffOf(new MadeSession(OTHER).turns(3).turns(count, each)).lifeSeconds;
    expect([life(1, { pause: 5_000 }), life(2, { pause: 5_000 })]).toEqual([600, 5_000]);
    expect([life(1, { pause: 200, read: 0 }), life(2, { pause: 200, read: 0 })]).toEqual([600, 199]);
  });

  test("takes from several batches where a request hits", () => {
    const hits = (batches) => {
      const session = new MadeSession(OTHER).turns(20);
      for (let batch = 0; batch < batches; batch++) {
        const id = session.turn();
        session.turns(12);
        session.add({ type: "message", message: { role: "user", content: "Go on.", timestamp: session.now } });
        session.add({ type: "custom", customType: "tbox-fold", data: { results: [{ id, note: "", chars: 8_000 }] } });
        session.tokens -= 3_000;
        session.turn({ read: 3_000 });
      }
      const declared = { role: "system", toolsAdded: [{ name: "tbox_recall" }], timestamp: 0 };
      session.entries.unshift({ type: "message", id: "head", message: declared });
      return tariffOf(session).hits;
    };
    expect([hits(1), hits(2)]).toEqual(["prefix", "markers"]);
  });

  test("has no discount where there is no price for one and the answers show no cache", () => {
    const model = { ...OTHER, cost: { input: 1, output: 5, cacheRead: 0 } };
    expect(tariffOf(new MadeSession(model).turns(3, { read: 0 })).cached).toBe(1);
  });
});

test("a replay with a cap pays for its summaries and its lost caches, and still saves on a long session", () => {
  const session = new MadeSession().turns(120);
  const replay = new Replay(session.account(), { cap: 100_000 });
  const capped = replay.bill.dollars;
  expect(replay.counts.compactions).toBe(4);
  expect(capped / recorded(session)).toBeCloseTo(0.5, 1);
});

import { expect, test } from "vitest";
import { decide } from "../../src/features/fold/decide.ts";
import { termsOf } from "../../src/features/fold/settings.ts";
import { createPlaceFinder } from "../../src/pi/request/places.ts";
import { MadeSession } from "../support/made-session.ts";
import { CLAUDE } from "../support/model/claude.ts";

const terms = (folding = {}) => termsOf({ global: { folding }, project: {} });

function reading(files) {
  const session = new MadeSession();
  for (let file = 0; file < files; file++) session.turn({ tool: "read", args: { path: `${file}.ts` } });
  return session;
}

function decided(session, more = {}, folding = {}) {
  const account = session.account();
  const { conversation, bill, steps } = account;
  conversation.isEdited = true;
  const moment = { conversation, tariff: account.tariff(session.model), now: session.now, requests: steps.length };
  const decision = decide({ ...moment, billed: bill.weight, billedBare: bill.weight, ...more }, terms(folding));
  return decision && { cause: decision.cause, ids: decision.places.map((place) => conversation.lines[place].item.id) };
}

test("a batch waits until it repays the cache, and takes a cache that is lost anyway", () => {
  expect(decided(reading(5))).toBeUndefined();
  expect(decided(reading(5), { loss: "expired" })).toMatchObject({ cause: "expired" });
  expect(decided(reading(30))).toMatchObject({ cause: "saving" });
});

test("no batch is made that would leave the session with a large loss if it ended there", () => {
  const after = (billedBare) => decided(reading(30), { billed: 200_000, billedBare })?.cause;
  expect([after(210_000), after(180_000)]).toEqual(["saving", undefined]);
});

test("the latest read of a file stays for longer than other output, and an outdated one does not", () => {
  const session = new MadeSession();
  const read = (path) => session.turn({ chars: 3_000, tool: "read", args: { path } });
  const [outdated, , listing] = [read("a.ts"), read("b.ts"), session.turn({ chars: 3_000 })];
  read("a.ts");
  session.turn({ chars: 2_000 });
  expect(decided(session, { loss: "model" }).ids).toEqual([outdated, listing]);
});

test("near the limit it folds only if that frees a third of the room, and otherwise leaves Pi to compact", () => {
  const full = { isFull: true, limit: 60_000 };
  expect(decided(new MadeSession().turns(20), full)).toMatchObject({ cause: "window" });
  expect(decided(new MadeSession().turns(16, { tool: "subagent" }).turns(4), full)).toBeUndefined();
});

test("a bound model's results wait for a full window", () => {
  const session = new MadeSession({ ...CLAUDE, id: "claude-opus-5-5" }).turns(20);
  expect([decided(session), decided(session, { loss: "expired" })]).toEqual([undefined, undefined]);
  expect(decided(session, { isFull: true, limit: 60_000 })).toMatchObject({ cause: "window" });
});

test("a path to keep matches however the model or the user spells it", () => {
  const { isKept } = terms({
    keep: [" ./Docs/spec.md", "schema/", "src/**/*.proto", "db\\init.sql", "/etc/app/*.{yaml,json}", "v[0-9].sql"],
  });
  const kept = [
    "docs/spec.md",
    "/home/me/app/docs/spec.md",
    "schema/a/b.json",
    "src/api.proto",
    "src/a/b.proto",
    "db/init.sql",
    "etc/app/a.yaml",
    ".hidden/v2.sql",
  ];
  expect(kept.filter((path) => !isKept(path))).toEqual([]);
  expect(["mydocs/spec.md", "schemas/a.json", "lib/api.proto"].filter(isKept)).toEqual([]);
});

test("results are found again after a request that moved them", () => {
  const find = createPlaceFinder();
  const [system, result, user] = ["system", "toolResult", "user"].map((role, timestamp) => ({ role, timestamp }));
  expect(find([system, result, user]).results).toEqual([1]);
  expect(find([system, result, user, system, result])).toMatchObject({ system: [0, 3], results: [1, 4] });
  expect(find([system, user, result, user, system, result])).toMatchObject({ system: [0, 4], results: [2, 5] });
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createStore } from "zustand/vanilla";
import { completeArguments } from "../../src/commands/complete.ts";
import { parseCommand } from "../../src/commands/parse.ts";
import { blackbox } from "../../src/features/blackbox/index.ts";
import { filterRecords, parseQuery } from "../../src/features/blackbox/query.ts";
import { latestMatches } from "../../src/features/blackbox/report.ts";
import { createSearcher } from "../../src/features/blackbox/searcher.ts";
import { ran, recordsOf, SAMPLE_SESSION, said } from "../../stories/blackbox/sample-session.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";

const records = recordsOf(SAMPLE_SESSION);
const table = blackbox({ store: createStore(() => sampleSnapshot()) }).command;

test.for([
  ["status:failed", ["test", "error"]],
  ["STATUS:FAILED Type:Test", ["test"]],
  ["kind:edit kind:prompt", ["prompt"]],
  ["LOGIN expire", ["prompt"]],
  ["date.now() kind:command", ["command"]],
  ["kind:nonsense", []],
  ["session.ts:12:", ["command"]],
  [records[0].id, ["model"]],
  ["tool:read", ["tool", "tool"]],
  ["tool:rea", []],
  ["tool:mcp__*_issues", ["tool", "toolset"]],
  ["tool:list_issues", ["tool", "toolset"]],
  ["toolset:+GitHub", ["tool", "toolset"]],
  ["toolset:tbox.mcp@github kind:tool", ["tool"]],
])("%s finds %j", ([query, kinds]) => {
  expect(filterRecords(records, parseQuery(query)).map(({ kind }) => kind)).toEqual(kinds);
});

test("searching as you type gives what a fresh search gives", async () => {
  const padded = recordsOf(SAMPLE_SESSION.flatMap((entry) => [entry, said("user", "s".repeat(150_000))]));
  const ids = (found) => found.map(({ id }) => id);
  const keys = fc.constantFrom(..."seiont ", "\b", "\b", "kind:test", " status:failed", "tool:", "read", "*");
  const property = fc.property(fc.array(keys, { maxLength: 25 }), (typed) => {
    const find = createSearcher(padded);
    let query = "";
    for (const key of typed) {
      query = key === "\b" ? query.slice(0, -1) : query + key;
      const scan = find(query);
      // Every other search is left unfinished, as the next key leaves it.
      scan.step();
      if (query.length % 2 === 1) continue;
      while (!scan.isDone()) scan.step();
      expect(ids(scan.matches), query).toEqual(ids(filterRecords(padded, parseQuery(query))));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

const FILLER = "ok \x1b[32mfine\x1b[0m\n".repeat(5_000);
const BURIED = `${FILLER}ECONNREFUSED\n${FILLER}`;
const script = (calls) => ran("codemode", { code: "run()" }, "done", { nestedCalls: { calls } });

test.for([
  ["an output", ran("bash", { command: "make" }, BURIED)],
  ["a command", ran("bash", { command: BURIED }, "")],
  ["arguments", ran("search", { text: BURIED }, "")],
  ["a prompt", said("user", BURIED)],
  ["a summary", { type: "compaction", summary: BURIED }],
  ["a path", ran("read", { path: `${"a/".repeat(200)}ECONNREFUSED${"/b".repeat(200)}` }, "")],
  ["a nested call's error", script([{ name: "bash", status: "error", error: BURIED }])],
  ["a nested call's arguments", script([{ name: "get", arguments: { ids: [1, 2, 3, 4, BURIED] } }])],
  ["the last of many nested calls", script([...Array(600).fill({ name: "ls" }), { name: "ECONNREFUSED" }])],
])("a search finds a word deep in %s", ([, entries]) => {
  expect(latestMatches(recordsOf([entries]), "econnrefused").matches).toBe(1);
});

test("the text view has the latest 30 matches, oldest first", () => {
  const report = latestMatches(recordsOf(Array.from({ length: 45 }, (_, at) => said("user", `ask ${at}`))), "ask");
  expect(report).toMatchObject({
    matches: 45,
    records: { length: 30, 0: { title: "ask 15" }, 29: { title: "ask 44" } },
  });
});

test.for([
  [`mark don't  use "--force" or --force`, "mark", `don't  use "--force" or --force`],
  ["mark help", "mark", "help"],
  ["mark --help and -h print --json", "mark", "--help and -h print --json"],
  ["mark -- one\n- two", "mark", "-- one\n- two"],
  ["--force mark", undefined, "--force mark"],
  ["help wanted", undefined, "help wanted"],
  ["text kind:test --json du -h", "text", "kind:test du -h"],
  ["--json text ls", "text", "ls"],
])("/blackbox %j keeps its text", ([typed, word, text]) => {
  const { command, values } = parseCommand(table, typed);
  expect([command.syntax.length > 1 ? command.syntax[0] : undefined, ...values.values()]).toEqual([word, [text]]);
});

test("--help alone still asks for help", () => {
  expect(parseCommand(table, "mark --help")).toMatchObject({ kind: "help", commands: [{ syntax: ["mark", {}] }] });
});

test.for([
  ["", ["help", "text", "mark", "export", "kind:", "status:failed", "tool:", "toolset:", "--session"]],
  ["--session ", ["--session last"]],
  ["kind:co", ["kind:command", "kind:compaction"]],
  ["kind:test status:", ["kind:test status:failed"]],
  ["text type:d", ["text type:decision"]],
  ["toolset:gith", ["toolset:github"]],
  ["kind:test", []],
  ["error", []],
  ["port", []],
  ["text json", []],
  ["mark be k", []],
])("%j completes to %j", ([typed, values]) => {
  expect(completeArguments(table, typed).map(({ value }) => value)).toEqual(values);
});

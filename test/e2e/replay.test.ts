import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runOf } from "../bench/replay/runs.ts";
import { parseJsonLines } from "../support/journal.ts";
import { scratchFolder } from "../support/scratch.ts";

const step = (second, usage, calls, words = {}) => ({ second, usage, calls, thinking: 40, text: 30, ...words });
const read = (file, resultChars) => ({ tool: "read", file, argChars: 30, resultChars });
const entriesOf = (folder, name) => parseJsonLines(readFileSync(join(folder, name), "utf8"));

/** It starts on a warm cache, loses that at the third request, and is steered in the middle of its run. */
const SHORT = {
  number: 0,
  model: "openai/gpt-5.6-sol",
  steps: [
    step(0, [2_000, 2_000, 0, 100], [read(0, 8_000)], { prompt: 100 }),
    step(10, [2_100, 4_000, 0, 100], [{ tool: "bash", argChars: 60, resultChars: 400, failed: true }]),
    step(30, [6_350, 0, 0, 100], [{ tool: "browser", argChars: 40, resultChars: 40, images: 1 }], { prompt: 200 }),
    step(40, [1_450, 6_350, 0, 100], []),
  ],
};

/** It reads many files, and after a long pause edits the first. */
const LONG = {
  number: 1,
  model: "anthropic/claude-opus-4-6",
  steps: [
    step(0, [0, 0, 4_000, 100], [read(0, 30_000)], { prompt: 100 }),
    ...Array.from({ length: 8 }, (_, at) =>
      step(at + 1, [0, 4_000 + at * 10_000, 10_000, 100], [read(at + 1, 30_000)]),
    ),
    step(10, [0, 84_000, 10_000, 100], []),
    step(7_200, [0, 0, 94_200, 100], [{ tool: "edit", file: 0, argChars: 300, resultChars: 50, quotes: [[0]] }], {
      prompt: 100,
    }),
    step(7_210, [0, 94_200, 200, 100], []),
  ],
};

test("bare Pi replays a session on its own clock, at the recorded bill", async () => {
  const folder = scratchFolder();
  const run = await runOf(SHORT, "bare", folder);
  expect(run.bill / run.recordedBill).toBeCloseTo(1, 1);
  const entries = entriesOf(folder, "bare/0.jsonl");
  const withRole = (role) => entries.filter(({ message }) => message?.role === role);
  const answers = withRole("assistant");
  expect(answers.map(({ message }) => message.usage.cacheRead > 0)).toEqual([true, true, false, true]);
  expect(Date.parse(answers[3].timestamp) - Date.parse(answers[1].timestamp)).toBeGreaterThan(25_000);
  expect(withRole("user")).toHaveLength(2);
  expect(withRole("toolResult").map(({ message }) => Boolean(message.isError))).toEqual([false, true, false]);

  await runOf(SHORT, "bare", folder);
  expect(entriesOf(folder, "bare/0.jsonl")).toEqual(entries);
});

test("an edit that quotes a folded result costs a recall, and is counted", async () => {
  const folder = scratchFolder();
  const bare = await runOf(LONG, "bare", folder);
  const resultsOf = (name) => entriesOf(folder, name).filter(({ message }) => message?.role === "toolResult");
  expect(bare).toMatchObject({ requests: 12, edits: 1, goneEdits: 0 });
  expect(bare.quotes).toEqual({ call_9: [[resultsOf("bare/1.jsonl")[0].id]] });

  const folded = await runOf(LONG, "fold", folder);
  expect(folded).toMatchObject({ requests: 13, edits: 1, goneEdits: 1, fold: { enabled: true } });
  expect(
    resultsOf("fold/1.jsonl")
      .map(({ message }) => message.toolName)
      .slice(-2),
  ).toEqual(["tbox_recall", "edit"]);
});

import assert from "node:assert/strict";
import type { ModelRequest } from "../../support/model/request.ts";
import type { Reply } from "../../support/model/server.ts";
import { billOf } from "../../support/prefix.ts";
import { Sandbox } from "../../support/sandbox.ts";
import type { Inputs, Trace } from "../inputs.ts";
import type { Row } from "../rows.ts";
import { filler } from "../workload.ts";

type Step = Trace[number]["steps"][number];

/** A real session's sizes, replayed with Pi's own tools. */
export async function* trace({ trace }: Inputs): AsyncIterable<Row> {
  if (!trace) return yield { name: "A real session's sizes: skipped, as they need --trace" };
  const [bare, folded] = [await replay(trace, false), await replay(trace, true)];
  const ratio = folded.bill / bare.bill;
  yield {
    name: `A replayed session of ${trace.length} prompts: bare Pi`,
    figure: `${(bare.bill / 1e6).toFixed(2)}M chars`,
  };
  yield {
    name: `  folding, in ${folded.batches} batches`,
    figure: `${(folded.bill / 1e6).toFixed(2)}M chars`,
    ratio: `${ratio.toFixed(3)}× bare Pi, ${folded.readAgain} read again`,
    target: "0.68×, 5",
    met: ratio <= 0.68 && folded.readAgain <= 5,
  };
}

async function replay(trace: Trace, folds: boolean) {
  const sandbox = await Sandbox.open({
    bare: !folds,
    model: { contextWindow: 1_000_000 },
    settings: { tbox: { fold: true } },
  });
  /** By file, the size of its last read, and that result's place among all results. */
  const reads = new Map<number, { chars: number; place: number }>();
  let [seed, readAgain] = [0, 0];

  const callsOf = ({ calls }: Step, { toolResults }: ModelRequest) =>
    calls.map(({ tool, file, argChars, resultChars, failed }, at) => {
      // Each call has a copy of its own, as those of one step run side by side.
      const path = `${at}/file${file}.ts`;
      const text = filler(tool === "read" || tool === "bash" ? resultChars : Math.max(2, argChars - 60), seed++);
      if (tool === "write") return { tool, args: { path, content: text } };
      if (tool === "bash") {
        sandbox.write(`out${at}`, text);
        return { tool, args: { command: `cat out${at}${failed ? "; false" : ""} #`.padEnd(argChars - 14, "x") } };
      }
      const [oldText, newText] = [text.slice(0, text.length / 2), `${text.slice(text.length / 2)}.`];
      sandbox.write(path, tool === "read" ? text : oldText);
      if (tool === "read" && !failed) reads.set(file, { chars: resultChars, place: toolResults.length + at });
      return { tool, args: tool === "read" ? { path } : { path, edits: [{ oldText, newText }] } };
    });

  const answer = (steps: Step[], request: ModelRequest): Reply => {
    const isFolded = ({ tool, file }: Step["calls"][number]): boolean =>
      tool === "edit" && reads.has(file) && request.toolResults[reads.get(file).place].text.includes("tbox_recall");
    const lost = steps[0]?.calls.find(isFolded);
    if (lost) {
      readAgain++;
      steps.unshift({
        chars: 0,
        calls: [{ ...lost, tool: "read", resultChars: reads.get(lost.file).chars, failed: false }],
      });
    }
    const step = steps.shift();
    return step
      ? { text: filler(step.chars, seed++) || (step.calls.length > 0 ? "" : "ok"), calls: callsOf(step, request) }
      : "ok";
  };

  try {
    const pi = await sandbox.rpc();
    for (const prompt of trace) {
      const steps = [...prompt.steps];
      sandbox.model.fallback = (request) => answer(steps, request);
      await pi.prompt(`Go: ${filler(prompt.chars, seed++)}`);
      while (steps.length > 0) await pi.prompt("Go on.");
    }
    const calls = trace.flatMap(({ steps }) => steps.flatMap(({ calls }) => calls));
    assert.equal(sandbox.model.last.toolResults.length >= calls.length + readAgain, true);
    return { bill: billOf(sandbox.model.requests), readAgain, batches: (await pi.entries("tbox-fold")).length };
  } finally {
    await sandbox.dispose();
  }
}

import assert from "node:assert/strict";
import type { Inputs } from "../inputs.ts";
import { type Rig, withRigs } from "../rig.ts";
import { alternate, median, type Row, scaledRow } from "../rows.ts";

const STARTS = 5;
const LISTS = 4;

export async function* listAsText(inputs: Inputs): AsyncIterable<Row> {
  const setups = [1_000, 100].map((tools) => ({ product: "timed" as const, tools }));
  const sizes = await withRigs(inputs, setups, (...rigs) =>
    alternate(STARTS, ...rigs.map((rig, index) => () => printLists(rig, setups[index].tools))),
  );
  const [later, laterTenth] = sizes.map((runs) => median(runs.flatMap((run) => run.slice(1))));
  const [first, firstTenth] = sizes.map((runs) => median(runs.map((run) => run[0])));
  yield scaledRow("list as text, 1,000 tools", later, laterTenth, 100);
  yield scaledRow("  the first of a pi -p, which loads Ink", first, firstTenth, 100);
}

async function printLists({ sandbox, args }: Rig, tools: number): Promise<number[]> {
  const { stdout } = await sandbox.print([...args, ...Array(LISTS).fill("/tbox list")]);
  assert.ok(stdout.split("\n").length > tools * LISTS);
  return sandbox.journal("command").slice(-LISTS);
}

import assert from "node:assert/strict";
import { resultOf, toolbox } from "../../support/toolbox.ts";
import type { Inputs } from "../inputs.ts";
import { measureRanking } from "../ranking.ts";
import { type Rig, recorded, withRigs } from "../rig.ts";
import { alternate, median, quantile, type Row, scaledRow } from "../rows.ts";
import { phrase } from "../words.ts";

const SEARCHES = 60;

export async function* search(inputs: Inputs): AsyncIterable<Row> {
  const { queries } = inputs.labelled[0] ?? {};
  const queryAt = (round: number): string => queries?.[(round * 31) % queries.length][0] ?? phrase(round, 8);
  const setups = [5_000, 500].map((tools) => ({ product: "timed" as const, tools }));
  const { sizes, holds } = await withRigs(inputs, setups, async (large, small) => ({
    sizes: await alternate(1 + SEARCHES, await searcher(large, queryAt), await searcher(small, queryAt)),
    holds: [large, small].map(({ sandbox }) => sandbox.journal("hold")[0]),
  }));
  const [p95, p95Tenth] = sizes.map((calls) => quantile(calls.slice(1), 0.95));
  yield scaledRow("A toolbox search call, p95, 5,000 tools", p95, p95Tenth, 10);
  yield scaledRow("  its median", ...sizes.map((calls) => median(calls.slice(1))));
  yield scaledRow("  the first, which builds the index", sizes[0][0], sizes[1][0]);
  yield scaledRow("  its longest hold of the event loop", holds[0], holds[1], 50);
}

async function searcher(rig: Rig, queryAt: (round: number) => string): Promise<(round: number) => Promise<number>> {
  const pi = await rig.sandbox.rpc(rig.args);
  await pi.command("/tbox all auto");
  return (round) =>
    recorded(rig, "tool", async () => {
      rig.sandbox.model.reply(toolbox({ action: "search", query: queryAt(round) }));
      assert.doesNotMatch(resultOf((await pi.prompt())[1]), /^Refused/);
    });
}

export async function* ranking({ labelled }: Inputs): AsyncIterable<Row> {
  if (labelled.length === 0) yield { name: "Ranking: skipped, as it needs --queries" };
  for (const sample of labelled) {
    const [tools, queries] = [Object.keys(sample.tools).length, sample.queries.length.toLocaleString("en")];
    yield {
      name: `Right tool in the first five: ${tools} tools, ${queries} queries`,
      figure: `${((await measureRanking(sample)) * 100).toFixed(1)}%`,
    };
  }
}

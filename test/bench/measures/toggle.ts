import assert from "node:assert/strict";
import type { Inputs } from "../inputs.ts";
import { type Rig, recorded, withRigs } from "../rig.ts";
import { alternate, median, ms, pairedRatio, type Row, scaledRow, times } from "../rows.ts";

const ROUNDS = 15;

const TWO_DIRECT_CALLS = `{
  const all = pi.getActiveTools();
  const start = performance.now();
  pi.setActiveTools(all.slice(0, 4));
  pi.setActiveTools(all);
  return performance.now() - start;
}`;

export async function* toggle(inputs: Inputs): AsyncIterable<Row> {
  const setups = [
    { product: "timed", tools: 5_000 },
    { product: "timed", tools: 500 },
    { product: "none", tools: 5_000 },
  ] as const;
  const [full, tenth, direct] = await withRigs(inputs, [...setups], async (large, small, bare) => {
    const pi = await bare.sandbox.rpc(bare.args);
    const calls = (): Promise<number> => pi.evaluate(`(() => ${TWO_DIRECT_CALLS})()`);
    return alternate(ROUNDS, await offAndOn(large), await offAndOn(small), calls);
  });
  const ratio = pairedRatio(full, direct);
  yield {
    name: "all off + all on, 5,000 tools in 500 toolsets",
    figure: ms(median(full)),
    ratio: `${times(ratio)} two direct calls (${ms(median(direct))})`,
    target: "10×",
    met: ratio <= 10,
  };
  yield scaledRow("  the same", median(full), median(tenth));
}

async function offAndOn(rig: Rig): Promise<() => Promise<number>> {
  const pi = await rig.sandbox.rpc(rig.args);
  // Only after a message does Pi write each entry to disk.
  await pi.prompt();
  const all = (state: string): Promise<number> =>
    recorded(rig, "command", async () => assert.match((await pi.command(`/tbox all ${state}`)).text, /^Turned/));
  return async () => (await all("off")) + (await all("on"));
}

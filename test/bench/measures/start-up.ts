import assert from "node:assert/strict";
import type { Inputs } from "../inputs.ts";
import { withRigs } from "../rig.ts";
import { alternate, median, ms, pairedRatio, type Row, times } from "../rows.ts";

const ROUNDS = 30;
const TOOLS = 1_000;

export async function* startUp(inputs: Inputs): AsyncIterable<Row> {
  const [ours, bare, control] = await withRigs(inputs, [{ product: "installed", tools: TOOLS }], async (rig) => {
    const run = (bare: boolean) => async (): Promise<number> => {
      const start = performance.now();
      const { requests } = await rig.sandbox.print([...rig.args, "hi"], { bare });
      const took = performance.now() - start;
      assert.ok(requests[0].tools.length > TOOLS);
      rig.sandbox.model.requests.length = 0;
      return took;
    };
    // Fills the caches of the disk and of Pi's compiler.
    await run(false)();
    return alternate(ROUNDS, run(false), run(true), run(true));
  });
  const ratio = pairedRatio(ours, bare);
  const against = (value: number): string => `${times(value)} bare Pi (${ms(median(bare))})`;
  const name = "pi -p from start to exit, 1,000 tools";
  yield { name, figure: ms(median(ours)), ratio: against(ratio), target: "1.05×", met: ratio <= 1.05 };
  const noise = pairedRatio(control, bare);
  const met = Math.abs(noise - 1) < 0.05;
  yield { name: "  control: bare Pi", figure: ms(median(control)), ratio: against(noise), target: "1.0×", met };
}

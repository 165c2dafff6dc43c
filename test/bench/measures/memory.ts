import type { TerminalPi } from "../../support/terminal.ts";
import type { Inputs } from "../inputs.ts";
import { inside, type Rig, recorded, withRigs } from "../rig.ts";
import { alternate, median, type Row, times } from "../rows.ts";
import { PANELS, startTerminal } from "./panels.ts";

const STARTS = 5;
/** Until then V8 is still compiling the panels' code, which it keeps on the heap. */
const WARM_UP_OPENS = 150;
const OPENS = 500;
/** One panel left behind at each open would be tens of megabytes. */
const NOISE_MB = 1;

type Usage = Record<"live" | "resident", number>;

const megabytes = (value: number): string => `${value.toFixed(1)} MB`;

export async function* memory(inputs: Inputs): AsyncIterable<Row> {
  const size = { tools: 1_000, entries: 100, compacted: true };
  const setups = [{ product: "installed", ...size } as const, { product: "none", ...size } as const];
  yield* await withRigs(inputs, setups, async (ours, bare) => {
    const options = { args: ["-e", inside("heap.ts"), ...ours.args], env: { NODE_OPTIONS: "--expose-gc" } };
    const idle = (rig: Rig, start: () => Promise<TerminalPi>) => async (): Promise<Usage> => {
      const pi = await start();
      return usage(rig, pi).finally(() => pi.close());
    };
    const bareOptions = { ...options, cols: 120, rows: 40, args: ["-e", inside("heap.ts"), ...bare.args] };
    const samples = await alternate(
      STARTS,
      idle(ours, () => startTerminal(ours, options)),
      idle(bare, () => bare.sandbox.terminal(bareOptions)),
    );
    const added = (name: string, kind: keyof Usage): Row => {
      const [withUs, without] = samples.map((runs) => median(runs.map((run) => run[kind])));
      const ratio = `${times(withUs / without)} bare Pi (${megabytes(without)})`;
      return { name, figure: megabytes(withUs - without), ratio, target: "25 MB", met: withUs - without <= 25 };
    };
    return [
      added("Memory added with no view open, 1,000 tools: live", "live"),
      added("  resident", "resident"),
      await growth(ours, await startTerminal(ours, options)),
    ];
  });
}

async function growth(rig: Rig, pi: TerminalPi): Promise<Row> {
  const panels = Object.values(PANELS);
  const liveAfter = async (opens: number): Promise<number> => {
    for (let open = 0; open < opens; open++) {
      const { command, title } = panels[open % panels.length];
      pi.submit(command);
      await pi.waitFor(title);
      pi.press("escape");
      await pi.waitForGone(title);
    }
    return (await usage(rig, pi)).live;
  };
  const before = await liveAfter(WARM_UP_OPENS);
  const after = await liveAfter(OPENS);
  return {
    name: "  growth of live memory over 500 opens",
    figure: megabytes(after - before),
    ratio: `${times(after / before)} before (${megabytes(before)})`,
    target: `none (±${NOISE_MB} MB)`,
    met: after - before < NOISE_MB,
  };
}

async function usage(rig: Rig, pi: TerminalPi): Promise<Usage> {
  const { heapUsed, external, rss } = await recorded(rig, "heap", () => pi.submit("/heap"));
  return { live: (heapUsed + external) / 1e6, resident: rss / 1e6 };
}

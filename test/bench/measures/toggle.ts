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

/** What Pi must do for the two commands, as the masking protocol stores an entry for each toolset. */
const WITH_ENTRIES = `{
  const all = pi.getActiveTools();
  const start = performance.now();
  for (const enabled of [false, true]) {
    pi.setActiveTools(enabled ? all : all.slice(0, 4));
    for (let at = 0; at < 500; at++) pi.appendEntry("toolset-state:" + at, { enabled });
  }
  return performance.now() - start;
}`;

export async function* toggle(inputs: Inputs): AsyncIterable<Row> {
  const setups = [
    { product: "timed", tools: 5_000 },
    { product: "timed", tools: 500 },
    { product: "none", tools: 5_000 },
  ] as const;
  const [full, tenth, direct, control] = await withRigs(inputs, [...setups], async (large, small, bare) => {
    const pi = await bare.sandbox.rpc(bare.args);
    await pi.prompt();
    const running = (code: string) => (): Promise<number> => pi.evaluate(`(() => ${code})()`);
    return alternate(
      ROUNDS,
      await offAndOn(large),
      await offAndOn(small),
      running(TWO_DIRECT_CALLS),
      running(WITH_ENTRIES),
    );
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
  yield {
    name: "  control: the two calls and 1,000 entries, in bare Pi",
    figure: ms(median(control)),
    ratio: `${times(pairedRatio(control, direct))} two direct calls`,
  };
  yield* profile(inputs);
}

/** Both take every tool away, and are undone untimed. */
async function* profile(inputs: Inputs): AsyncIterable<Row> {
  const setup = {
    product: "timed",
    tools: 5_000,
    settings: { tbox: { profiles: { none: { toolsets: { "*": "off" } } } } },
  } as const;
  const [switched, allOff] = await withRigs(inputs, [setup, setup], async (one, other) =>
    alternate(ROUNDS, await timedOnce(one, "profile none", "profile off"), await timedOnce(other, "all off", "all on")),
  );
  const ratio = pairedRatio(switched, allOff);
  yield {
    name: "Switching to a profile, 5,000 tools in 500 toolsets",
    figure: ms(median(switched)),
    ratio: `${times(ratio)} all off (${ms(median(allOff))})`,
    target: "1×",
    met: ratio <= 1,
  };
}

async function timedOnce(rig: Rig, command: string, undo: string): Promise<() => Promise<number>> {
  const pi = await rig.sandbox.rpc(rig.args);
  await pi.prompt();
  const run = (line: string): Promise<number> =>
    recorded(rig, "command", async () => assert.match((await pi.command(`/tbox ${line}`)).text, /^Turned/m));
  return async () => {
    const time = await run(command);
    await run(undo);
    return time;
  };
}

async function offAndOn(rig: Rig): Promise<() => Promise<number>> {
  const pi = await rig.sandbox.rpc(rig.args);
  // Only after a message does Pi write each entry to disk.
  await pi.prompt();
  const all = (state: string): Promise<number> =>
    recorded(rig, "command", async () => assert.match((await pi.command(`/tbox all ${state}`)).text, /^Turned/));
  return async () => (await all("off")) + (await all("on"));
}

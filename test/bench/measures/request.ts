import assert from "node:assert/strict";
import type { Inputs } from "../inputs.ts";
import { type Rig, recorded, toolsetId, withRigs } from "../rig.ts";
import { alternate, median, ms, pairedRatio, type Row, scaledRow, times } from "../rows.ts";

const ROUNDS = 15;

interface Sample {
  readonly ours: number;
  readonly whole: number;
}

/** A third of the toolsets off, a third on demand, and slim on. */
function busySettings(tools: number): Record<string, unknown> {
  const keys = Array.from({ length: tools / 10 }, (_, index) => `toolset-state:${toolsetId(index)}`);
  return {
    toolsetDefaults: Object.fromEntries(keys.map((key, index) => [key, { enabled: index % 3 !== 0 }])),
    tbox: { onDemand: keys.filter((_, index) => index % 3 === 1), slim: true },
  };
}

export async function* request(inputs: Inputs): AsyncIterable<Row> {
  const large = { product: "timed", tools: 1_000, entries: 10_000 } as const;
  const small = { product: "timed", tools: 100, entries: 1_000 } as const;
  const setups = [
    large,
    small,
    { ...large, settings: busySettings(large.tools) },
    { ...small, settings: busySettings(small.tools) },
    { ...large, product: "none" } as const,
    { ...large, settings: { tbox: { fold: true } } },
    { ...small, settings: { tbox: { fold: true } } },
  ];
  const [plain, plainTenth, busy, busyTenth, bare, folding, foldingTenth] = await withRigs(
    inputs,
    setups,
    async (...rigs) => {
      const prompts = [];
      for (const [index, rig] of rigs.entries()) prompts.push(await prompter(rig, setups[index]));
      return alternate<Sample>(ROUNDS, ...prompts);
    },
  );
  const ours = (samples: Sample[]): number => median(samples.map((sample) => sample.ours));
  const whole = (samples: Sample[]): number[] => samples.map((sample) => sample.whole);
  yield scaledRow("Our time per request, 1,000 tools, 10,000 entries", ours(plain), ours(plainTenth), 5);
  yield scaledRow("  a third off, a third on demand, slim on", ours(busy), ours(busyTenth), 5);
  yield scaledRow("  that session's first request", busy[0].ours, busyTenth[0].ours);
  yield scaledRow("  with folding on, and nothing else", ours(folding), ours(foldingTenth), 5);
  yield {
    name: "  the whole prompt, Pi's work included",
    figure: ms(median(whole(plain))),
    ratio: `${times(pairedRatio(whole(plain), whole(bare)))} bare Pi (${ms(median(whole(bare)))})`,
    target: "1.05×",
    met: pairedRatio(whole(plain), whole(bare)) <= 1.05,
  };
}

/** What folding itself costs must not grow with the text that it has folded. */
export async function* foldedText(inputs: Inputs): AsyncIterable<Row> {
  // Each exchange of eight entries has one test run, whose log is about 45 KB.
  const plain = { product: "timed", tools: 10, entries: 800 * 8, logLines: 680 } as const;
  const setups = [plain, { ...plain, settings: { tbox: { fold: true } } }];
  const [off, on] = await withRigs(inputs, setups, async (...rigs) => {
    const prompts = [];
    for (const [index, rig] of rigs.entries()) prompts.push(await prompter(rig, setups[index]));
    return alternate<Sample>(ROUNDS, ...prompts);
  });
  const ours = (samples: Sample[]): number[] => samples.map((sample) => sample.ours);
  const whole = (samples: Sample[]): number[] => samples.map((sample) => sample.whole);
  const ratio = pairedRatio(ours(on), ours(off));
  yield {
    name: "Our time per request with 800 results of 45 KB folded",
    figure: ms(median(ours(on))),
    ratio: `${times(ratio)} folding off (${ms(median(ours(off)))})`,
    target: "2×",
    met: ratio <= 2,
  };
  yield {
    name: "  the whole prompt",
    figure: ms(median(whole(on))),
    ratio: `${times(pairedRatio(whole(on), whole(off)))} folding off`,
  };
}

async function prompter(rig: Rig, setup): Promise<() => Promise<Sample>> {
  const pi = await rig.sandbox.rpc(rig.args);
  return async () => {
    let whole = 0;
    const prompt = async (): Promise<void> => {
      const start = performance.now();
      const [{ tools, body, raw }] = await pi.prompt();
      whole = performance.now() - start;
      assert.ok(body.messages.length > setup.entries);
      const isBusy = setup.settings?.tbox.slim === true;
      assert.equal(raw.includes("[Folded "), setup.settings?.tbox.fold === true);
      assert.equal(tools.includes("toolbox") && tools.length < setup.tools / 2, isBusy);
      if (setup.tools >= 100) assert.equal(raw.split('"$schema"').length < tools.length / 10, isBusy);
      rig.sandbox.model.requests.length = 0;
    };
    const ours = setup.product === "timed" ? await recorded(rig, "prompt", prompt) : await prompt();
    return { ours, whole };
  };
}

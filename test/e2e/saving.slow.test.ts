import * as fc from "fast-check";
import { expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { idIn, isNote, json, recall, startReader } from "../support/reader.ts";

const SEED = 21;
const SESSIONS = 14;
const RULES = {
  "anthropic-messages": ["markers", "markers", "none"],
  "openai-responses": ["endings", "prefix"],
  "openai-completions": ["prefix", "prefix", "none"],
};

const session = fc.constantFrom(...Object.keys(RULES)).chain((api) =>
  fc.record({
    api: fc.constant(api),
    cache: fc.constantFrom(...RULES[api]),
    id: fc.constantFrom("recorder", "claude-sonnet-4-5", "gpt-5.6-sol"),
    cacheRead: fc.constantFrom(0.05, 0.1, 0.25, 0.5),
    lifeSeconds: fc.constantFrom(300, 3_600),
    contextWindow: fc.constantFrom(64_000, 100_000, 1_000_000),
    charsPerToken: fc.constantFrom(2.2, 2.6, 3.9, 5),
    thinks: fc.constantFrom(0, 300),
    recalls: fc.boolean(),
    prompts: fc.array(
      fc.record({ files: fc.integer({ min: 3, max: 12 }), chars: fc.integer({ min: 3_000, max: 16_000 }) }),
      {
        minLength: 3,
        maxLength: 5,
      },
    ),
  }),
);

async function run({ api, id, cacheRead, contextWindow, prompts, recalls, ...provider }, bare) {
  const cacheWrite = provider.cache === "markers" || provider.cache === "endings" ? 3.75 : 0;
  const cost = { input: 3, output: 15, cacheRead: cacheRead * 3, cacheWrite };
  const reader = await startReader({
    bare,
    provider,
    model: { api, id, contextWindow, cost, reasoning: provider.thinks > 0 },
    settings: { compaction: { enabled: true, keepRecentTokens: 8_000 } },
    tbox: { folding: {} },
  });
  const script = [];
  reader.model.fallback = ({ tools, toolResults }) => {
    if (tools.length === 0) return filler(2_000, 1);
    const note =
      script.length === 1 && recalls && toolResults.at(-1)?.name !== "tbox_recall" && toolResults.find(isNote);
    return note ? recall({ id: idIn(note.text) }) : script.shift();
  };
  for (const { files, chars } of prompts) {
    script.push(...reader.reads(files, chars), "Done.");
    await reader.pi.prompt();
  }
  return reader;
}

test.for(await fc.sample(session, { seed: SEED, numRuns: SESSIONS }))(
  "the saving that status shows is that between two real runs: $api, $cache, $id, $contextWindow, $charsPerToken",
  async (drawn) => {
    const [ours, bare] = await Promise.all([run(drawn, false), run(drawn, true)]);
    const [billed, billedBare] = [await ours.cost(), await bare.cost()];
    const { fold } = await json(ours.pi, "/tbox status");
    expect(Math.abs(fold.netPrice - (billedBare - billed))).toBeLessThan(0.05 * billedBare);
  },
);

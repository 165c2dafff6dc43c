import { expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { createSandbox } from "../support/harness.ts";

const COST = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const BATCH_LINE = /Folded (\d+) results? \(−([\d,]+) tokens a request\), as/;
const numberIn = (text) => Number(text.replaceAll(",", ""));
const barOf = (screen) => screen.split("\n")[1];

/** A terminal whose model has read files of these sizes, which are named f0, f1 and so on. */
async function afterReading(sizes, { fold = true, model = {}, settings = {}, ...terminal } = {}) {
  const texts = sizes.map((chars, at) => filler(chars, at));
  const sandbox = await createSandbox({
    model: { cost: COST, ...model },
    provider: { cache: "markers" },
    settings: { tbox: { fold }, ...settings },
    files: Object.fromEntries(texts.map((text, at) => [`f${at}`, text])),
  });
  const pi = await sandbox.terminal({ rows: 40, ...terminal });
  sandbox.model.reply(...sizes.map((_, at) => ({ tool: "read", args: { path: `f${at}` } })), "All read.");
  pi.submit("read");
  await pi.waitFor("All read.");
  const step = (key, shown) => {
    pi.press(key);
    return pi.waitFor(shown);
  };
  let prompts = 0;
  /** Sends a prompt, and gives the files that its request holds whole. */
  const whole = async () => {
    sandbox.model.reply(`Answer ${++prompts}.`);
    pi.submit("go on");
    await pi.waitFor(`Answer ${prompts}.`);
    return texts.flatMap((text, at) => (sandbox.model.last.raw.includes(JSON.stringify(text).slice(1, -1)) ? at : []));
  };
  return { sandbox, pi, step, whole };
}

test("Context folds and keeps one result, says the price, and undoes; the slot and the transcript follow", async () => {
  const { sandbox, pi, step, whole } = await afterReading([3_000, 9_000, 6_000]);
  pi.submit("/tbox context");
  await pi.waitFor("▸ read");
  pi.press("down", "right");
  const before = await step("down", /→ +f1 .*\n +f2 .*\n +f0 /);
  const [, saved] = /Folded read f1 \(−([\d,]+) tokens/.exec(await step("ctrl+f", /f1 +folded.*re-bills/s));
  expect(barOf(pi.screen())).not.toBe(barOf(before));
  await step("ctrl+k", new RegExp(`f1 +kept.*stays whole for good \\(\\+${saved} tokens`, "s"));
  await step("ctrl+z", /f1 +folded.*Took back the keeping of read f1/s);
  pi.press("down");
  await step("ctrl+k", /f2 +kept/);
  await step("escape", `1 result folded; 1 result kept whole · saves ${saved} tokens a request.`);
  expect(BATCH_LINE.exec(await pi.waitFor("○ tbox · 1 folded")).slice(1)).toEqual(["1", saved]);
  expect(await whole()).toEqual([0, 2]);
  expect(sandbox.model.last.raw).not.toContain("tokens a request");

  const resumed = await sandbox.terminal({ rows: 60, args: ["--continue"] });
  await resumed.waitFor("○ tbox · 1 folded");
  await resumed.waitFor(`Folded 1 result (−${saved} tokens a request), as you asked.`);
  resumed.submit("/tbox fold off");
  await resumed.waitFor(/○ tbox$/);
});

test("keeping a result that was cut says what the rest of it costs", async () => {
  const { pi, step, whole } = await afterReading([48_000], { model: { contextWindow: 32_000 } });
  pi.submit("/blackbox tool:read");
  await pi.waitFor(/→ .* read f0/);
  await step("ctrl+k", /stays whole for good \(\+4,\d{3} tokens.*re-bills/s);
  await step("escape", (screen) => !screen.includes("keep whole"));
  expect(await whole()).toEqual([0]);
});

test("Blackbox has the same keys, in the list and in a record", async () => {
  const { pi, step, whole } = await afterReading([3_000, 9_000]);
  pi.submit("/blackbox tool:read");
  await pi.waitFor(/→ .* read f1.*ctrl\+f fold · ctrl\+k keep whole/s);
  await step("ctrl+f", /▸ tool +read f1.*Folded read f1 \(−[\d,]+ tokens/s);
  await step("ctrl+z", /→ [\d:]+ {4}tool +read f1.*Took back the folding/s);
  await step("ctrl+k", /= tool +read f1/);
  pi.press("down");
  await step("enter", /tool · read · completed/);
  await step("ctrl+f", /completed.* · folded/);
  await step("escape", /▸ tool +read f0/);
  await step("escape", "1 folded");
  expect(await whole()).toEqual([1]);
  pi.submit("/blackbox kind:fold");
  await pi.waitFor(/fold +Folded 1 result.*\n.*fold +The keeping of read f1/);
});

test("a batch inside a run shows in the slot and the transcript, and a huge result as cut", async () => {
  const { pi, step } = await afterReading([...Array(8).fill(12_000), 45_000], {
    model: { contextWindow: 32_000 },
    rows: 400,
  });
  const screen = await pi.waitFor(/tbox · \d+ folded/);
  const batches = [...screen.matchAll(new RegExp(BATCH_LINE, "g"))].map(([, count]) => Number(count));
  expect(batches.length).toBeGreaterThan(0);
  expect(screen).toContain(`tbox · ${batches.reduce((a, b) => a + b) + 1} folded`);
  pi.submit("/tbox context");
  await pi.waitFor("▸ read");
  pi.press("down");
  await step("right", /f8 +cut.*f0 +folded/s);
});

test.for(["openai-completions", "anthropic-messages"])(
  "on %s the step that folds moves the bar, and the closing line and the batch agree with it",
  async (api) => {
    const { sandbox, pi, step, whole } = await afterReading(Array(14).fill(15_000), { fold: false, model: { api } });
    pi.submit("/tbox context");
    const before = await pi.waitFor(/1 +Fold old tool results/);
    const [, offered] = /Fold old tool results: −([\d,]+) tokens/.exec(before);
    const after = await step("1", "Folding on (");
    const cells = (screen) => barOf(screen).match(/▓/g).length;
    expect(cells(after)).toBeLessThan(cells(before) / 2);
    await step("escape", `Folding on · saves ${offered} tokens a request`);

    await whole();
    const sizes = sandbox.model.provider.charges.map((used) => used.input + used.cacheRead + used.cacheWrite);
    expect((sizes.at(-2) - sizes.at(-1)) / numberIn(offered)).toBeCloseTo(1, 1);
  },
);

test("the step that sets a cap closes the screen before Pi reloads, and the bar then shows the cap", async () => {
  const { pi, step } = await afterReading(Array(16).fill(40_000), {
    fold: false,
    model: { api: "anthropic-messages", contextWindow: 1_000_000 },
    settings: { compaction: { enabled: true } },
  });
  pi.submit("/tbox context");
  const before = await pi.waitFor("Summarise older work");
  expect(barOf(before)).not.toMatch(/│|cap/);
  expect(await step(/(\d) +Summarise/.exec(before)[1], "Pi has reloaded to apply it.")).not.toContain("[Context]");
  pi.submit("/tbox");
  const bar = barOf(await pi.waitFor("Cap 150k")).trim();
  expect(bar.indexOf("│") / bar.indexOf(" ")).toBeCloseTo(0.15, 1);
});

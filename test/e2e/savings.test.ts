// Each saving that is shown, against the difference between two runs of the real Pi.
import { expect, test } from "vitest";
import { FORTY_SKILLS, skillFiles } from "../support/fixtures/skills.ts";
import { toolsExtension } from "../support/harness.ts";
import { CLAUDE } from "../support/model/claude.ts";
import { json, startReader } from "../support/reader.ts";
import { readOnly, toolbox } from "../support/toolbox.ts";

const MODEL = { id: "priced", cost: CLAUDE.cost, api: "anthropic-messages", reasoning: true };
const TOOLS = [
  { name: "spare", description: "Never needed. ".repeat(900) },
  readOnly("weather", "Gives the forecast for a town. ".repeat(20)),
];
const MOST_ERROR = 0.01;

const start = (options) =>
  startReader({
    model: MODEL,
    provider: { cache: "markers", thinks: 200 },
    tbox: { fold: undefined, folding: undefined },
    ...options,
  });

test("Spend says what each step would save before it is taken, and what it has saved after", async () => {
  const reportAfter = async (command) => {
    const { pi, model, read } = await start({
      extensions: { kit: toolsExtension(TOOLS) },
      files: skillFiles(FORTY_SKILLS),
    });
    if (command) await pi.command(`/tbox ${command}`);
    const call = { tool: "weather", args: {} };
    const lookUp = [toolbox({ action: "search", query: "forecast" }), toolbox({ action: "call", tool: "weather" })];
    await pi.prompt();
    model.reply(...(command?.includes("lean") ? lookUp : [call]));
    await pi.prompt();
    await read(45);
    return json(pi, "/tbox spend --session");
  };
  const { total, whatIf } = await reportAfter();
  const savedBy = { fold: "fold", profile: "onDemand", tool: "off", skill: undefined };
  expect(whatIf.map(({ command }) => command.split(" ")[0]).sort()).toEqual(Object.keys(savedBy).sort());
  for (const { command, saving } of whatIf) {
    const after = await reportAfter(command);
    const errorOf = (shown) => Math.abs(shown - (total.cost - after.total.cost)) / total.cost;
    expect(errorOf(saving), command).toBeLessThan(MOST_ERROR);
    const by = savedBy[command.split(" ")[0]];
    if (by) expect(errorOf(after.saved.find((each) => each.by === by).saving), command).toBeLessThan(MOST_ERROR);
  }
});

test("slim's total counts a cache that was lost anyway for it, and one that switching it lost against it", async () => {
  const parameters = { type: "object", $defs: { unused: { description: "Nothing points here. ".repeat(600) } } };
  const run = async (isSlimmed) => {
    const { pi, model, read, cost } = await start({
      extensions: { kit: toolsExtension([{ name: "get", parameters }]) },
    });
    const turn = (state) => isSlimmed && pi.command(`/tbox slim ${state}`);
    const readings = [];
    const note = async () => {
      await read(1, 500);
      const { tokens } = (await json(pi, "/tbox chars")).slim;
      readings.push({ cost: await cost(), said: (await pi.command("/tbox slim")).text, tokens });
    };
    await read(2);
    await turn("on");
    await note();
    for (let losses = 0; losses < 8; losses++) {
      model.provider.mostReadNext = 0;
      await pi.prompt();
    }
    await note();
    await turn("off");
    await note();
    return readings;
  };
  const [bare, slim] = [await run(false), await run(true)];
  expect(slim.map(({ said }) => said.includes("more than it has saved"))).toEqual([true, false, false]);
  for (const [at, { cost, said, tokens }] of slim.entries()) {
    expect(Math.abs(tokens / bare[at].tokens - 1), said).toBeLessThan(0.05);
    const [, lost, saved] = said.match(/has cost \$([\d.]+)|has saved .*\$([\d.]+)/);
    expect(Math.abs((saved ?? -lost) - (bare[at].cost - cost)) / bare[at].cost, said).toBeLessThan(MOST_ERROR);
  }
});

test("a switch that shrinks the tools is not taken for reasoning that the provider has dropped", async () => {
  const partsWhen = async (isSwitchedFirst) => {
    const { pi, read } = await start({ extensions: { kit: toolsExtension(TOOLS) } });
    if (isSwitchedFirst) await pi.command("/tbox +kit off");
    await read(6, 2_000);
    await pi.command("/tbox +kit off");
    await pi.prompt();
    return (await json(pi, "/tbox context")).parts;
  };
  const [early, late] = [await partsWhen(true), await partsWhen(false)];
  expect(late.find(({ id }) => id === "thinking").tokens).toBeGreaterThan(1_000);
  const tokensOf = (parts, id) => parts.find((part) => part.id === id).tokens;
  for (const id of ["declarations", "results"]) expect(tokensOf(late, id) / tokensOf(early, id), id).toBeCloseTo(1, 1);
});

test.for([
  ["markers", MODEL],
  ["prefix", { ...MODEL, id: "gpt-5", api: "openai-responses" }],
])("a switch says what the cache will bill again, which is not what comes before it: %s", async ([cache, model]) => {
  const session = await start({
    model,
    provider: { cache, thinks: 200 },
    extensions: { kit: toolsExtension(TOOLS) },
    files: skillFiles(FORTY_SKILLS),
  });
  await session.read(3);
  for (const command of ["skill pdf off", "tool weather off", "tool edit off"]) {
    const [, said] = (await session.pi.command(`/tbox ${command}`)).text.match(/once: about ([\d,]+) tokens/);
    await session.pi.prompt();
    const { input, cacheWrite } = session.model.provider.charges.at(-1);
    expect(said.replace(",", "") / (input + cacheWrite), command).toBeCloseTo(1, 1);
  }
});

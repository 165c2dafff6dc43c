import { expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { onDemand, readOnly, toolbox } from "../support/toolbox.ts";

const report = async (pi) => JSON.parse((await pi.command("/tbox context --json")).text);
const charsOf = ({ parts }, id) => parts.reduce((sum, part) => sum + (part.id.includes(id) ? part.chars : 0), 0);
const read = (path) => ({ tool: "read", args: { path } });

const project = (model, more) =>
  createSandbox({
    model: { cost: { input: 3, output: 15, cacheRead: 0.3 }, ...model },
    extensions: {
      lens: toolsExtension([{ ...readOnly("zoom", "Zooms."), result: filler(5_000, 1) }]),
      kit: toolsExtension(Array.from({ length: 20 }, (_, at) => readOnly(`kit_${at}`, filler(600, at)))),
    },
    settings: onDemand("tbox.ext@lens"),
    files: {
      "AGENTS.md": filler(3_000, 2),
      "../agent/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up.\n---\nTidy.",
      "a.txt": `"quoted"\n`.repeat(900),
    },
    ...more,
  });

test.for(["openai-completions", "anthropic-messages", "openai-responses"])(
  "on %s the parts add up to the request, and the usage is Pi's own",
  async (api) => {
    const sandbox = await project({ api });
    const { model } = sandbox;
    model.counts = "cache";
    const pi = await sandbox.rpc();
    const early = await report(pi);
    model.reply([read("a.txt"), read("a.txt")], toolbox({ action: "call", tool: "zoom", arguments: {} }));
    const [first] = await pi.prompt();
    expect(early).toMatchObject({ estimated: true, requests: 0, results: [] });
    expect(Math.abs(charsOf(early, "") / first.raw.length - 1)).toBeLessThan(0.03);

    const seen = await report(pi);
    const resumed = await report(await sandbox.rpc(["--session", await pi.sessionFile()]));
    expect([seen.estimated, resumed.estimated]).toEqual([false, true]);
    const { tokens, cost } = await pi.send({ type: "get_session_stats" });
    const { input, output, cacheRead, cacheWrite } = tokens;
    expect(cacheRead * cost).toBeGreaterThan(0);
    for (const each of [seen, resumed]) {
      expect(Math.abs(charsOf(each, "") / model.last.raw.length - 1)).toBeLessThan(0.03);
      expect(charsOf(each, "declarations") / JSON.stringify(model.last.body.tools).length).toBeCloseTo(1, 1);
      expect(charsOf(each, "AGENTS.md") / 3_100).toBeCloseTo(1, 1);
      expect(charsOf(each, "skill:tidy")).toBeGreaterThan(50);
      expect(each.results.map(({ tool, calls }) => `${tool} ${calls}`)).toEqual(["read 2", "zoom 1"]);
      expect(each.usage).toEqual({ input, output, cacheRead, cacheWrite, cost: expect.closeTo(cost, 10) });
      expect(each.cacheLosses).toEqual([]);
    }
  },
);

test("it names each loss of the cache, counts results as they were sent, and gives steps that save", async () => {
  const sandbox = await project({});
  const { model } = sandbox;
  model.counts = "cache";
  const pi = await sandbox.rpc();
  model.reply(...Array(14).fill(read("a.txt")));
  await pi.prompt();
  const { steps } = await report(pi);
  expect(steps[0].command).toBe("fold on");
  const whole = model.last.raw.length;
  await pi.command("/tbox fold on");
  await pi.prompt();
  expect((whole - model.last.raw.length) / steps[0].chars).toBeGreaterThan(0.9);

  await pi.command("/tbox +kit off");
  await pi.prompt();
  const later = await report(pi);
  expect(later.cacheLosses.map(({ request, cause }) => [request, cause])).toEqual([
    [16, "the tools changed"],
    [17, "the tools changed (/tbox +kit off)"],
  ]);
  expect(Math.abs(charsOf(later, "") / model.last.raw.length - 1)).toBeLessThan(0.01);
  expect((await pi.command("/tbox context")).text).toMatch(/Tool results.* read +14 calls.*Cache lost +request 16/s);

  const { parts } = later;
  await pi.compact();
  expect((await report(pi)).parts).toEqual(parts);
});

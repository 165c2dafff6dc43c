import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PI_DIR } from "../support/sandbox.ts";
import { onDemand, readOnly, toolbox } from "../support/toolbox.ts";

const report = async (pi) => JSON.parse((await pi.command("/tbox context --json")).text);
const charsOf = ({ parts }, id) => parts.reduce((sum, part) => sum + (part.id.includes(id) ? part.chars : 0), 0);
const tokensOf = ({ parts }, id) => parts.reduce((sum, part) => sum + (part.id.includes(id) ? part.tokens : 0), 0);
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
    expect([seen.estimated, resumed.estimated]).toEqual([false, false]);
    const { tokens, cost } = await pi.send({ type: "get_session_stats" });
    const { input, output, cacheRead, cacheWrite } = tokens;
    expect(cacheRead * cost).toBeGreaterThan(0);
    const counted = (await pi.entries()).findLast(({ message }) => message?.usage).message.usage;
    for (const each of [seen, resumed]) {
      expect([tokensOf(each, ""), each.total.tokens]).toEqual(Array(2).fill(counted.input + counted.cacheRead));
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
    [16, "folding was switched on"],
    [17, "the tools changed (/tbox +kit off)"],
  ]);
  expect(Math.abs(charsOf(later, "") / model.last.raw.length - 1)).toBeLessThan(0.03);
  expect((await pi.command("/tbox context")).text).toMatch(/Tool results.* read +14 calls.*Cache lost +request 16/s);

  const { parts } = later;
  await pi.compact();
  expect(tokensOf(await report(pi), "results")).toBe(tokensOf({ parts }, "results"));
});

test("on Claude, text, reasoning and a large picture each get the tokens that the provider counted", async () => {
  const sandbox = await project(
    { id: "claude-opus-4-6", api: "anthropic-messages", reasoning: true, input: ["text", "image"] },
    { provider: { cache: "markers", charsPerToken: 2.4, thinks: 700 } },
  );
  writeFileSync(`${sandbox.projectDir}/noise.png`, noisePng(500));
  const pi = await sandbox.rpc();
  const early = await report(pi);
  expect((await pi.command("/tbox status")).text).toMatch(/Request +~[\d,]+ tokens, estimated/);
  const twins = [read("a.txt"), { tool: "kit_0" }].map((call) => ({ ...call, id: "same" }));
  sandbox.model.reply(twins, read("noise.png"));
  await pi.prompt();
  const [first, , last] = sandbox.model.provider.charges.map(
    ({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite,
  );
  expect(Math.abs(early.total.tokens / first - 1)).toBeLessThan(0.15);

  const seen = await report(pi);
  expect(tokensOf(seen, "")).toBe(last);
  expect(tokensOf(seen, "images") / 18 ** 2).toBeCloseTo(1, 0);
  expect(tokensOf(seen, "thinking") / 1_400).toBeCloseTo(1, 1);
  expect(seen.results.map(({ tool, calls }) => `${tool} ${calls}`)).toEqual(["read 2", "kit_0 1"]);
  expect(seen.results[0].tokens / (8_100 / 2.4)).toBeCloseTo(1, 1);
  const { request } = JSON.parse((await pi.command("/tbox status --json")).text);
  expect(Math.abs(request.tokens - last - 700)).toBeLessThan(30);
});

test("the lost caches are those of Pi's /session, over branches and a compaction", async () => {
  const sandbox = await project({ api: "anthropic-messages" }, { provider: { cache: "markers" } });
  const pi = await sandbox.rpc();
  const losing = (kept) => {
    sandbox.model.provider.mostReadNext = kept;
    sandbox.model.reply(read("a.txt"));
    return pi.prompt();
  };
  await losing(0);
  const fork = await pi.leafId();
  for (const kept of [0, Infinity, 9_000]) await losing(kept);
  await pi.tree(fork);
  await losing(2_000);
  await pi.compact();
  await losing(0);
  const { computeCacheWaste } = await import(`${PI_DIR}/dist/core/cache-stats.js`);
  const waste = computeCacheWaste(await pi.evaluate("ctx.sessionManager.getEntries()"), { getModel: () => undefined });
  const { cacheLosses } = await report(pi);
  expect(waste.missCount).toBe(3);
  expect([cacheLosses.length, cacheLosses.reduce((sum, { tokens }) => sum + tokens, 0)]).toEqual([
    3,
    waste.missedTokens,
  ]);
});

/** A square picture that does not compress. */
function noisePng(side) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const frame = Buffer.alloc(8);
    frame.writeUInt32BE(data.length);
    frame.writeUInt32BE(crc32(body), 4);
    return Buffer.concat([frame.subarray(0, 4), body, frame.subarray(4)]);
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(side);
  header.writeUInt32BE(side, 4);
  const rows = Array.from({ length: side }, () => Buffer.concat([Buffer.alloc(1), randomBytes(side * 3)]));
  const chunks = [
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

import { describe, expect, test } from "vitest";
import { createSandbox, toolsExtension, until } from "../support/harness.ts";
import { json, notesIn, recall, startReader } from "../support/reader.ts";

const SETTINGS = "../agent/settings.json";
const KEY = "local/recorder";
const COST = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const LARGE = { api: "anthropic-messages", contextWindow: 1_000_000, cost: COST } as const;
const COMPACTING = { compaction: { enabled: true } };
const BASE = { model: LARGE, settings: COMPACTING };

const overriding = (override) => ({ compaction: { enabled: true, modelOverrides: { [KEY]: override } } });
const isSummary = (request) => request.tools.length === 0;
const compactions = async (pi) => (await pi.entries()).filter(({ type }) => type === "compaction").length;
const reserveInForce = (pi) => pi.evaluate(`pi.getSettings().compaction.modelOverrides?.["${KEY}"]?.reserveTokens`);
const steps = async (pi) => (await json(pi, "/tbox context")).steps.map(({ command }) => command);

/** Pi's requests for a summary come between the others, and must not take their replies. */
async function startWorker({ fold = false, ...options } = {}) {
  const session = await startReader({ ...BASE, provider: { cache: "markers" }, tbox: { fold }, ...options });
  const script = [];
  session.model.fallback = (request) => (isSummary(request) ? "The summary." : (script.shift() ?? "ok"));
  const play = (replies) => {
    script.push(...replies);
    return session.pi.prompt();
  };
  const sizes = () => session.model.provider.charges.map((used) => used.input + used.cacheRead + used.cacheWrite);
  return { ...session, play, sizes, work: (count, chars = 20_000) => play(session.reads(count, chars)) };
}

/** Holds the model's next answer until the function that this gives is called. */
function hold(model) {
  const { promise, resolve } = Promise.withResolvers<string>();
  model.reply(() => promise);
  return resolve;
}

async function capDuringRun(sandbox) {
  const pi = await sandbox.terminal();
  const answer = hold(sandbox.model);
  pi.submit("hi");
  await sandbox.waitForRequest(1);
  pi.submit("/tbox cap 150k");
  await pi.waitFor("Pi will reload");
  return { pi, answer };
}

function resize(sandbox, contextWindow) {
  const models = sandbox.readJson("../agent/models.json");
  models.providers.local.models[0].contextWindow = contextWindow;
  sandbox.write("../agent/models.json", models);
}

describe("a cap", () => {
  test("keeps the conversation under its size, costs no cache to set, and off takes it back", async () => {
    const { sandbox, pi, model, work, sizes } = await startWorker();
    const original = sandbox.readJson(SETTINGS);
    await work(2);
    expect((await json(pi, "/tbox status")).cap).toBeUndefined();

    const { text } = await pi.command("/tbox cap 60k");
    expect(text).toMatch(/60,000 tokens.*summary.*a little accuracy.*outlasts uninstalling.*has reloaded/s);
    expect(sandbox.readJson(SETTINGS).tbox.caps).toEqual({ [KEY]: { v: 1, tokens: 60_000, wrote: 940_000 } });
    expect((await json(pi, "/tbox status")).cap).toMatchObject({ enabled: true, tokens: 60_000, obstacle: null });
    expect((await pi.command("/tbox status")).text).toMatch(/Cap +on: Pi compacts past 60,000 tokens/);
    expect((await pi.command("/tbox cap 60,000")).text).toBe(`${KEY} is already capped at 60,000 tokens.`);
    await work(25);
    expect(model.provider.charges[3].cacheRead).toBeGreaterThan(sizes()[2] * 0.99);
    expect(await compactions(pi)).toBeGreaterThan(1);
    expect(Math.max(...sizes())).toBeLessThan(62_000);
    // A reserve of 940,000 must not become the length that a summary may have.
    const allowed = model.requests.filter(isSummary).map(({ body }) => body.max_tokens);
    expect(new Set(allowed)).toEqual(new Set([model.requests[0].body.max_tokens]));

    expect((await pi.command("/tbox cap off")).text).toMatch(/^Removed the cap.*has reloaded/s);
    expect(sandbox.readJson(SETTINGS)).toEqual(original);
    await work(15);
    expect(sizes().at(-1)).toBeGreaterThan(80_000);
    expect(pi.errors()).toEqual([]);
  });

  test("off restores the user's earlier value, and leaves one that they have changed since", async () => {
    const own = overriding({ reserveTokens: 400_000, keepRecentTokens: 9_000 });
    const sandbox = await createSandbox({ ...BASE, settings: own });
    const original = sandbox.readJson(SETTINGS);
    const pi = await sandbox.rpc();
    expect((await pi.command("/tbox cap off")).text).toContain("nothing was changed");
    await pi.command("/tbox cap 150K");
    expect((await pi.command("/tbox cap 0.2m")).text).toContain("puts back your own 400,000");
    expect(await reserveInForce(pi)).toBe(800_000);
    await pi.command("/tbox cap OFF");
    expect([sandbox.readJson(SETTINGS), await reserveInForce(pi)]).toEqual([original, 400_000]);

    await pi.command("/tbox cap 150k");
    const changed = overriding({ reserveTokens: 700_000 });
    sandbox.write(SETTINGS, { ...sandbox.readJson(SETTINGS), ...changed });
    await pi.reload();
    expect((await json(pi, "/tbox status")).cap).toMatchObject({
      enabled: false,
      obstacle: expect.stringMatching(/changed since/),
    });
    expect((await pi.command("/tbox cap off")).text).toContain("stays as you set it");
    expect(sandbox.readJson(SETTINGS)).toEqual({ ...original, ...changed });
  });

  test("a window that has changed is named, and one that has shrunk does not make Pi compact early", async () => {
    const { sandbox, pi } = await startWorker();
    await pi.command("/tbox cap 60k");
    resize(sandbox, 2_000_000);
    expect((await sandbox.print("/tbox status")).stdout).toContain("compacts past 1,060,000");

    const settings = sandbox.readJson(SETTINGS);
    const model = { ...LARGE, contextWindow: 200_000 };
    const shrunk = await startWorker({ model, settings });
    await until(
      () => shrunk.pi.notices().some(({ text }) => text.includes("from 1,000,000 to 200,000")),
      () => "a warning",
    );
    await shrunk.work(8);
    expect(await compactions(shrunk.pi)).toBe(0);
    await shrunk.work(6);
    expect(await compactions(shrunk.pi)).toBe(1);
    await shrunk.pi.command("/tbox cap 60k");
    expect(await reserveInForce(shrunk.pi)).toBe(140_000);
  });

  test("leaves a group named cap within reach", async () => {
    const files = { "../agent/pi-tbox/groups.json": { cap: { toolsets: ["tbox.ext@web"] } } };
    const sandbox = await createSandbox({ ...BASE, files, extensions: { web: toolsExtension(["browse"]) } });
    const pi = await sandbox.rpc();
    for (const word of ["on", "off"]) expect((await pi.command(`/tbox cap ${word}`)).text).toContain("/tbox group cap");
    expect((await pi.prompt())[0].tools).toContain("browse");
    await pi.command("/tbox group cap off");
    expect((await pi.prompt())[0].tools).not.toContain("browse");
  });
});

describe("the reload", () => {
  test("waits for a run, and of two commands the last counts", async () => {
    const sandbox = await createSandbox(BASE);
    const pi = await sandbox.rpc();
    const answer = hold(sandbox.model);
    const run = pi.prompt();
    await sandbox.waitForRequest(1);
    const commands = [];
    for (const size of ["100k", "150k"]) {
      commands.push(pi.command(`/tbox cap ${size}`));
      await until(
        () => pi.notices().length === commands.length,
        () => "word that it waits",
      );
    }
    expect(await reserveInForce(pi)).toBeUndefined();
    answer("Finished.");
    await Promise.all([run, ...commands]);
    expect(pi.notices().at(-1).text).toMatch(/150,000.*has reloaded/s);
    expect([await reserveInForce(pi), pi.errors()]).toEqual([850_000, []]);
    expect(JSON.stringify(await pi.entries())).toContain("Finished.");
  });

  test("waits for a dialog that is open when the run ends", async () => {
    const ask = toolsExtension(
      [],
      `pi.registerCommand("ask", { handler: async (_line, ctx) => record("typed", await ctx.ui.input("Your name?")) });`,
    );
    const sandbox = await createSandbox({ ...BASE, extensions: { ask } });
    const { pi, answer } = await capDuringRun(sandbox);
    pi.submit("/ask");
    await pi.waitFor("Your name?");
    answer("Finished.");
    await pi.waitFor((screen) => screen.includes("Finished.") && !screen.includes("Working"));
    pi.submit("Ada");
    await pi.waitFor("has reloaded");
    expect(sandbox.journal("typed")).toEqual(["Ada"]);
  });

  test("is dropped if the session ends first", async () => {
    const sandbox = await createSandbox(BASE);
    const pi = await sandbox.rpc();
    hold(sandbox.model);
    await pi.send({ type: "prompt", message: "hi" });
    await sandbox.waitForRequest(1);
    const command = pi.command("/tbox cap 150k");
    await until(
      () => pi.notices().length > 0,
      () => "word that it waits",
    );
    await Promise.all([pi.newSession(), command]);
    expect([await reserveInForce(pi), pi.errors()]).toEqual([850_000, []]);
  });

  test("in print and JSON mode, the reply and what follows both arrive", async () => {
    const sandbox = await createSandbox(BASE);
    await sandbox.print("hi");
    const alone = await sandbox.print(["-c", "/tbox cap 100k"]);
    expect(alone).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/^Capped.*apply it\.\n$/s) });
    const { stdout } = await sandbox.print(["-c", "/tbox cap 150k", "/tbox status", "again"]);
    expect(stdout).toMatch(/^Capped.*compacts past 150,000.*\nok\n$/s);
    const { events } = await sandbox.json("/tbox cap off");
    expect(events.find(({ entry }) => entry?.customType === "tbox-output").entry.data.text).toMatch(/^Removed/);
  });

  test("in the terminal, the reply outlasts it, and so does what the user was typing", async () => {
    const sandbox = await createSandbox(BASE);
    const { pi, answer } = await capDuringRun(sandbox);
    pi.type("half a thought");
    await pi.waitFor("half a thought");
    sandbox.write(".pi/settings.json", {});
    answer("Finished.");
    await pi.waitFor(/Finished\..*Capped.*a little accuracy.*has reloaded.*as trusted.*half a thought/s);
  });
});

describe("a refusal names its cause and the next step, and writes nothing", () => {
  const router = toolsExtension(
    [],
    `pi.registerVirtualModel({ provider: "router", id: "auto", name: "Auto",
      route: (_request, ctx) => ({ model: ctx.modelRegistry.find("local", "recorder"), thinkingLevel: "off" }) });`,
  );
  const inProject = (projectSettings) => ({ trusted: true, projectSettings });

  test("for a size", async () => {
    const sandbox = await createSandbox(BASE);
    const original = sandbox.read(SETTINGS);
    const pi = await sandbox.rpc();
    for (const [size, said] of Object.entries({
      banana: /not a number of tokens. Write it as 150k/,
      "-5": /\/tbox cap <tokens>\|off|Write it as 150k/,
      150: /too little room.*Did you mean 150k\?/,
      "30k": /too little room.*keeps 20,000.*Choose 4\dk or more/,
      "990k": /would save nothing.*983,616/,
      "1m": /window of 1,000,000.*Choose a smaller one/,
    }))
      expect(await pi.command(`/tbox cap ${size}`)).toMatchObject({
        level: "error",
        text: expect.stringMatching(said),
      });
    expect(sandbox.read(SETTINGS)).toBe(original);
  });

  test.for([
    ["compaction off", { settings: {} }, /compaction is off.*agent.settings\.json/],
    ["off in the project", inProject({ compaction: { enabled: false } }), /compaction is off.*\.pi.settings\.json/],
    ["a project's value", inProject(overriding({ reserveTokens: 9 })), /wins over a cap. Change or remove/],
    ["much that is kept", { settings: overriding({ keepRecentTokens: 90_000 }) }, /keeps 90,000.*Choose 18\dk/],
    ["a small window", { model: { contextWindow: 32_000 } }, /no room for a cap.*fold on/],
    ["a wrong value", { settings: overriding({ reserveTokens: "4" }) }, /reserveTokens in .* must be a whole number/],
    ["a later record", { settings: { ...COMPACTING, tbox: { caps: { [KEY]: { v: 2 } } } } }, /must be 1. Fix it first/],
    ["no model", { files: { "../agent/models.json": { providers: {} } } }, /none is selected. Pick one/],
    ["a virtual model", { extensions: { router }, args: ["--model", "router/auto"] }, /virtual.*Pick a real one/],
    ["a subagent", { env: { PI_TOOLMASKING_DEFER: "1" } }, /subagent of process 1/],
  ])("for %s", async ([, { args = [], ...options }, said]) => {
    const sandbox = await createSandbox({ ...BASE, ...options });
    const original = sandbox.read(SETTINGS);
    const result = await sandbox.print([...args, "/tbox cap 150k"]);
    expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(said) });
    expect(sandbox.read(SETTINGS)).toBe(original);
  });
});

describe("Context", () => {
  test("offers a cap once the session has passed it, and taking the step lowers the bill", async () => {
    const [capped, plain] = [await startWorker(), await startWorker()];
    await capped.work(13, 40_000);
    expect(await steps(capped.pi)).not.toContain("cap 150k");
    await capped.work(2, 40_000);
    expect(capped.sizes().at(-1)).toBeGreaterThan(150_000);
    expect(await steps(capped.pi)).toContain("cap 150k");
    expect((await capped.pi.command("/tbox cap 150k")).text).toContain("begins with your next prompt");
    expect(await steps(capped.pi)).not.toContain("cap 150k");

    await plain.work(15, 40_000);
    for (const session of [capped, plain]) await session.work(15, 2_000);
    expect(await capped.cost()).toBeLessThan((await plain.cost()) * 0.85);
  });

  test("offers it by the replay after a long session has been compacted", async () => {
    const { pi, work } = await startWorker();
    await work(16, 40_000);
    await work(20, 500);
    await pi.compact();
    expect(await steps(pi)).toContain("cap 150k");
  });

  test.for([
    ["Pi is about to compact anyway", { model: { ...LARGE, contextWindow: 180_000 } }],
    ["it would be refused", { trusted: true, projectSettings: overriding({ reserveTokens: 9 }) }],
  ])("does not offer it where %s", async ([, options]) => {
    const { pi, work, sizes } = await startWorker(options);
    await work(15, 40_000);
    expect(sizes().at(-1)).toBeGreaterThan(150_000);
    expect(await steps(pi)).not.toContain("cap 150k");
  });
});

test("with folding, results fold where that makes room; where not, Pi compacts and recall still searches", async () => {
  const { pi, model, work, play, sizes } = await startWorker({ fold: true });
  await pi.command("/tbox cap 60k");
  await work(25);
  expect([await compactions(pi), notesIn(model.last) > 0]).toEqual([0, true]);
  expect(model.last.raw).not.toContain("can still be searched");

  // Nothing folds the arguments of a call.
  await play(
    Array.from({ length: 12 }, (_, at) => ({
      tool: "write",
      args: { path: `w${at}`, content: "word ".repeat(4_000) },
    })),
  );
  expect(await compactions(pi)).toBeGreaterThan(0);
  expect(Math.max(...sizes())).toBeLessThan(62_000);
  expect(model.last.raw).toContain("can still be searched: call tbox_recall");
  await play([recall({ query: "File 3." })]);
  expect(model.last.toolResults.at(-1).text).toContain("3.txt");
});

import { describe, expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { notesIn, startReader } from "../support/reader.ts";

const OPUS = { id: "claude-opus-5-5", api: "anthropic-messages", reasoning: true };
/** With no discount for cached text, folding would not wait. */
const EAGER = { input: 1, cacheRead: 1 };
const FOLDING = { tbox: { fold: true, folding: { recentChars: 10_000 } } };
const IN_PLACE = {
  supportsMidConvoEffort: true,
  supportsMidConvoSystemMessages: true,
  supportsMidConvoToolChanges: true,
};

async function start({ model = OPUS, provider = {}, ...options } = {}) {
  const parameters = { type: "object", $defs: { unused: { type: "string" } } };
  const { sandbox, pi, read } = await startReader({
    model: { cost: EAGER, ...model },
    provider: { binds: true, thinks: 200, cache: "markers", ...provider },
    extensions: { lens: toolsExtension([{ name: "zoom", parameters }]) },
    tbox: { fold: undefined, folding: undefined, ...options.settings?.tbox },
    ...options,
  });
  const lastAnswer = async () => (await pi.entries()).findLast(({ message }) => message?.role === "assistant").message;
  const { charges, refusals } = sandbox.model.provider;
  return { sandbox, pi, read, lastAnswer, charges, refusals };
}

describe("on a model that binds its reasoning", () => {
  test("requests are Pi's own until the user chooses something", async () => {
    const { sandbox } = await start();
    const [ours, bare] = [await sandbox.print("hi"), await sandbox.print("hi", { bare: true })];
    expect(ours.requests[0].raw).toBe(bare.requests[0].raw);
  });

  test.for([
    ["a plain entry", OPUS],
    ["a gateway's entry", { ...OPUS, id: "anthropic/claude-sonnet-5.5" }],
    ["an entry that does not say that it reasons", { ...OPUS, reasoning: false }],
  ])("a switch is done, says what it drops, and is never refused: %s", async ([, model]) => {
    const { sandbox, pi, read, charges, refusals } = await start({ model });
    await read(3);
    expect((await pi.command("/tbox +lens off")).text).toContain("drops 4 thinking blocks");
    expect((await pi.prompt())[0].tools).not.toContain("zoom");
    expect(charges.at(-1)).toMatchObject({ dropped: 4, kept: 0 });
    await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
    expect(charges.at(-1)).toMatchObject({ dropped: 4, kept: 1 });
    expect((await pi.command("/tbox +lens on")).text).toContain("drops 1 thinking block.");
    expect(refusals).toEqual([]);
  });

  test("folding by hand and undoing it each say what they drop", async () => {
    const { pi, read, charges } = await start({ settings: FOLDING });
    await read(3);
    expect((await pi.command("/tbox fold now")).text).toContain("drops 3 thinking blocks");
    await read(1);
    expect(charges.at(-1)).toMatchObject({ dropped: 3, kept: 2 });
    expect((await pi.command("/tbox undo")).text).toContain("drops 2 thinking blocks");
    await pi.prompt();
    expect(charges.at(-1)).toMatchObject({ dropped: 2, kept: 4 });
    expect((await pi.command("/tbox +lens off")).text).toContain("drops 5 thinking blocks");
    await pi.prompt();
    expect(charges.at(-1)).toMatchObject({ dropped: 7, kept: 0 });
  });

  test("a switch that the provider takes in place drops nothing, and says so by silence", async () => {
    const { pi, read, charges } = await start({ model: { ...OPUS, compat: IN_PLACE } });
    await read(2);
    expect((await pi.command("/tbox +lens off")).text).not.toContain("thinking");
    await pi.prompt();
    expect(charges.at(-1)).toMatchObject({ dropped: 0, kept: 3 });
  });

  test("no request is refused once thinking is off, or once slim is off again", async () => {
    const { pi, read, refusals } = await start({ settings: { tbox: { slim: true } } });
    await read(1);
    expect((await pi.command("/tbox slim off")).text).toContain("drops 2 thinking blocks");
    await pi.prompt();
    await pi.send({ type: "set_thinking_level", level: "off" });
    await pi.prompt();
    expect(refusals).toEqual([]);
  });

  test.for([
    ["a gateway that ignores the plea to drop", OPUS, "ignores"],
    ["a gateway that rejects it", OPUS, "rejects"],
    ["a gateway with OpenAI's format", { ...OPUS, api: "openai-completions" }, undefined],
    ["a name that we do not know", { ...OPUS, id: "house-model" }, undefined],
  ])("a refused request is sent again, and later ones pass: %s", async ([, model, gateway]) => {
    const { sandbox, pi, read, lastAnswer, charges, refusals } = await start({ model, provider: { gateway } });
    await read(2);
    await pi.command("/tbox +lens off");
    await pi.prompt();
    expect(await lastAnswer()).toMatchObject({ stopReason: "stop" });
    expect(pi.notices().at(-1).text).toContain("sends it again");
    const refused = refusals.length;
    const resumed = await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
    expect([resumed.code, refusals.length, charges.at(-1).kept]).toEqual([0, refused, 1]);
    expect(pi.errors()).toEqual([]);
  });

  test("a gateway that refuses the plea in other words gets the request without it, and another 400 changes nothing", async () => {
    const { sandbox, pi, read, lastAnswer } = await start();
    await read(1);
    await pi.command("/tbox +lens off");
    const pleads = ({ body }) => body.thinking.block_binding !== undefined;
    const broke = { status: 400, message: "Your credit is used up" };
    sandbox.model.provider = undefined;
    sandbox.model.reply(broke, broke);
    expect((await pi.prompt()).map(pleads)).toEqual([true, false]);
    sandbox.model.fallback = (request) => (pleads(request) ? { status: 400, message: "invalid beta flag" } : "ok");
    expect((await pi.prompt()).map(pleads)).toEqual([true, false]);
    expect([(await lastAnswer()).stopReason, (await pi.prompt()).map(pleads)]).toEqual(["stop", [false]]);
  });

  test("a prompt on another model folds nothing that the bound one's reasoning rests on", async () => {
    const { sandbox, pi, read } = await start({ settings: FOLDING });
    const models = sandbox.readJson("../agent/models.json");
    models.providers.local.models.push({ ...models.providers.local.models[0], id: "claude-haiku-4-5" });
    sandbox.write("../agent/models.json", models);
    await read(5);
    const resumed = async (model) =>
      (await sandbox.print(["--session", await pi.sessionFile(), "--model", `local/${model}`, "hi"])).requests[0];
    expect([notesIn(await resumed("claude-haiku-4-5")), notesIn(await resumed("claude-opus-5-5"))]).toEqual([0, 0]);
  });

  test("reasoning that is lost to a setting from another session is told", async () => {
    const { sandbox, pi, read } = await start();
    await read(2);
    await sandbox.print("/tbox fold on");
    const { stderr } = await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
    expect(stderr).toContain("has lost 3 thinking blocks");
  });

  test("a refusal that nothing cures ends the run", async () => {
    const { sandbox, pi } = await start();
    sandbox.model.fallback = { status: 400, message: "The block is bound to a different conversation." };
    expect(await pi.prompt()).toHaveLength(4);
  });

  test.for([
    ["its family", OPUS],
    ["Pi's flag", { ...OPUS, id: "house-model", compat: IN_PLACE }],
    ["OpenAI's family", { id: "gpt-6.2-sol", api: "openai-responses", reasoning: true }],
  ])("nothing is folded while the window has room, known by %s", async ([, model]) => {
    const { sandbox, pi, read, charges } = await start({ model, settings: FOLDING });
    for (let prompt = 0; prompt < 3; prompt++) await read(4);
    expect([notesIn(sandbox.model.last), charges.at(-1).kept]).toEqual([0, 14]);
    expect((await pi.command("/tbox status")).text).toContain("folding waits for the window");
  });

  test("a batch that shows the binding by a refusal is taken back, and no reasoning is lost", async () => {
    const { sandbox, read, charges, refusals } = await start({
      model: { ...OPUS, id: "house-model" },
      settings: FOLDING,
    });
    for (let prompt = 0; prompt < 3; prompt++) await read(4);
    expect([refusals.length, notesIn(sandbox.model.last)]).toEqual([1, 0]);
    expect(charges.at(-1)).toMatchObject({ dropped: 0, kept: 14 });
  });

  test("a batch that shows the binding by Pi's diagnostics is the last, and the user is told", async () => {
    const model = { id: "house-model", api: "openai-responses", reasoning: true };
    const { pi, read } = await start({ model, settings: FOLDING });
    for (let prompt = 0; prompt < 3; prompt++) await read(4);
    expect(await pi.entries("tbox-fold")).toHaveLength(1);
    expect(pi.notices().filter(({ text }) => /has lost \d thinking blocks? to folding/.test(text))).toHaveLength(1);
  });

  test("folding takes the place of a compaction, and says what that drops", async () => {
    const { pi, read, charges, refusals } = await start({
      model: { ...OPUS, contextWindow: 40_000 },
      settings: { ...FOLDING, compaction: { enabled: true, reserveTokens: 8_000, keepRecentTokens: 100 } },
    });
    await read(16);
    const entries = await pi.entries();
    expect(entries.filter(({ type }) => type === "compaction")).toEqual([]);
    expect((await pi.entries("tbox-fold")).map(({ data }) => data.cause)).toEqual(["window"]);
    const before = charges.findLast(({ dropped }) => dropped === 0);
    expect(before.cacheRead + before.cacheWrite).toBeGreaterThan(29_000);
    expect(pi.notices().at(-1).text).toContain(`drops ${charges.at(-1).dropped} thinking blocks`);
    expect(refusals).toEqual([]);
  });
});

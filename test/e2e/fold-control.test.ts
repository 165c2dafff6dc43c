import { describe, expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { toolsExtension } from "../support/harness.ts";
import { EAGER, idIn, isNote, json, notesIn, RELUCTANT, recall, startReader, textOf } from "../support/reader.ts";
import { onDemand, readOnly, resultOf, toolbox } from "../support/toolbox.ts";

const read = (path) => ({ tool: "read", args: { path } });
const bash = (command) => ({ tool: "bash", args: { command } });
const NOTHING_RECENT = { folding: { recentChars: 0 } };

describe("a note", () => {
  test("has the result's first and last words and a command's exit code, and names its own call where ids repeat", async () => {
    const { pi, model } = await startReader({ model: { ...EAGER, api: "anthropic-messages" }, tbox: NOTHING_RECENT });
    const calls = ["echo Running the suite; seq 500; echo 3 tests failed; exit 2", "seq 600"].map(bash);
    model.reply(calls.map((call) => ({ ...call, id: "same" })));
    await pi.prompt();
    const [failed, passed] = (await pi.prompt())[0].toolResults.map(({ text }) => text);
    expect(failed).toMatch(
      /^\[Folded bash echo Running.*, failed with exit code 2, .*"Running the suite 1 2 .*… .*500 3 tests failed": /,
    );
    expect(passed).toMatch(/^\[Folded bash seq 600, exit code 0, .*599 600": /);
  });

  test("takes the place of a cut result that came with guidelines, which stay", async () => {
    const dump = { ...readOnly("dump", "Dumps."), result: filler(90_000, 1), promptGuidelines: ["Dump rarely."] };
    const { pi, model } = await startReader({
      model: EAGER,
      tbox: NOTHING_RECENT,
      settings: onDemand("tbox.ext@kit"),
      extensions: { kit: toolsExtension([dump]) },
    });
    model.reply(toolbox({ action: "call", tool: "dump", arguments: {} }));
    expect(resultOf((await pi.prompt())[1])).toMatch(/The middle is cut.*Dump rarely\.$/s);
    expect(resultOf((await pi.prompt())[0])).toMatch(
      /^\[Folded dump, .*\]\nGuidelines for dump:\n {2}- Dump rarely\.$/,
    );
  });
});

test("on a small window a full-size read is cut to fit", async () => {
  const { read } = await startReader({ model: { ...RELUCTANT, contextWindow: 16_000 } });
  const request = (await read(1, 49_000))[1];
  expect([resultOf(request).includes("The middle is cut"), request.raw.length / 4 < 8_000]).toEqual([true, true]);
});

test.for(["recall", "read"])(
  "it backs off for a model that needs ten files at once, and gets them by %s",
  async (way) => {
    const { pi, model, reads } = await startReader({ model: EAGER, tbox: { folding: {} } });
    model.reply(...reads(10, 22_000));
    model.fallback = ({ toolResults }) => {
      const missing = [...Array(10).keys()].find(
        (file) => !toolResults.some(({ text }) => text === textOf(file, 22_000)),
      );
      if (missing === undefined || model.requests.length > 60) return "done";
      return way === "read" ? read(`${missing}.txt`) : recall({ id: idIn(toolResults[missing].text) });
    };
    const detours = (await pi.prompt()).length - 11;
    expect(detours).toBeGreaterThan(0);
    expect(detours).toBeLessThanOrEqual(10);
    const { fold } = await json(pi, "/tbox status");
    expect([fold.recalls, fold.rereads]).toEqual(way === "read" ? [0, detours] : [detours, 0]);
    expect(fold.netPrice).toBeLessThan(0);
  },
);

test("status counts an edit that failed while its file was folded, and no other", async () => {
  const { pi, model, read } = await startReader({ model: EAGER });
  await read(4);
  const edit = (path) => ({ tool: "edit", args: { path, edits: [{ oldText: "not there", newText: "" }] } });
  model.reply(edit("0.txt"), edit("3.txt"));
  await pi.prompt();
  expect((await pi.command("/tbox status")).text).toMatch(/after (?:[\d,]+ tokens billed again, )?1 failed edit/);
});

test("a query with no id searches every result, also from before a compaction, less what a neighbour withheld", async () => {
  const censor = toolsExtension(
    [{ name: "vault", result: "The port is secret." }],
    `pi.on("context", ({ messages }) => {
      for (const { toolName, content } of messages) if (toolName === "vault") content[0].text = "Withheld.";
    });`,
  );
  const { pi, model } = await startReader({ extensions: { censor } });
  model.reply(bash("echo The PORT is 8123"), { tool: "vault" });
  await pi.prompt();
  await pi.prompt();
  await pi.compact();
  model.reply(recall({ query: "port is" }), recall({}));
  const [first, found, empty] = await pi.prompt();
  expect(first.raw).toContain("can still be searched: call tbox_recall with a query");
  expect(resultOf(found)).toMatch(/^bash echo The PORT is 8123: tbox_recall \{"id":"\w+"\}\n {2}0: The PORT is 8123$/);
  expect(resultOf(empty)).toContain("Give the id from a note, or a query");
});

test("fold now folds all that is answered and not protected, says its price, and undo takes it back", async () => {
  const {
    sandbox,
    pi,
    model,
    read: readNew,
  } = await startReader({
    model: { cost: { input: 3, cacheRead: 0.3, cacheWrite: 3.75 }, api: "anthropic-messages" },
    provider: { cache: "markers" },
    tbox: { folding: { keep: ["spec/*.md"], recentChars: 1e6 } },
    extensions: { lens: toolsExtension(["zoom"]) },
    files: { "AGENTS.md": filler(900, 1), "spec/api.md": filler(900, 2) },
  });
  model.reply(read("AGENTS.md"), read("spec/api.md"));
  await readNew(12);
  await pi.command("/tbox +lens off");
  const [whole] = await pi.prompt();

  expect((await pi.command("/tbox fold now")).text).toContain("Folded 12 results");
  expect((await pi.command("/tbox undo")).text).toBe("Took back /tbox fold now.");
  const { text } = await pi.command("/tbox fold now");
  const [saved, rebilled] = [/−([\d,]+) tokens a request/, /once: about ([\d,]+) tokens \(\$/].map((figure) =>
    Number(figure.exec(text)[1].replaceAll(",", "")),
  );
  expect((await pi.prompt())[0].toolResults.map(isNote)).toEqual([false, false, ...Array(12).fill(true)]);
  const [before, after] = sandbox.model.provider.charges.slice(-2);
  expect((before.cacheRead + before.cacheWrite - after.cacheRead - after.cacheWrite) / saved).toBeCloseTo(1, 1);
  expect(Math.abs(after.cacheWrite - rebilled)).toBeLessThan(100);
  expect((await pi.command("/tbox fold now")).text).toContain("nothing to fold");

  await pi.command("/tbox undo");
  expect((await pi.prompt())[0].toolResults).toEqual(whole.toolResults);
  expect(model.last.tools).not.toContain("zoom");
  expect((await pi.command("/tbox undo")).text).toContain("Took back /tbox +lens off");
});

test("fold now states all that it saves, also where a batch was due", async () => {
  const { pi, read } = await startReader({ model: RELUCTANT, tbox: { fold: false } });
  await read(6);
  await pi.command("/tbox fold on");
  const [, saved] = /−([\d,]+) tokens a request/.exec((await pi.command("/tbox fold now")).text);
  expect((await json(pi, "/tbox status")).fold.tokens).toBe(Number(saved.replace(",", "")));
});

test("an outage of the provider does not make Pi compact a conversation that fits folded", async () => {
  const { pi, model, read } = await startReader({
    model: { ...EAGER, contextWindow: 40_000 },
    settings: {
      compaction: { enabled: true },
      retry: { enabled: true, maxRetries: 1, baseDelayMs: 1, provider: { maxRetries: 0 } },
    },
  });
  await read(16);
  model.reply(...Array(2).fill({ status: 503, message: "overloaded" }));
  await pi.prompt();
  await pi.prompt();
  expect((await pi.entries()).filter(({ type }) => type === "compaction")).toHaveLength(0);
});

test("answers that lack fields neither stop folding nor spoil a figure", async () => {
  const { sandbox, pi, read } = await startReader({ model: EAGER });
  await read(4);
  const odd = sandbox
    .read(await pi.sessionFile())
    .replaceAll('"cacheWrite":0,"reasoning"', '"reasoning"')
    .replaceAll('"role":"assistant",', '"role":"assistant","diagnostics":null,');
  const resumed = await sandbox.rpc(["--session", sandbox.write("../odd.jsonl", odd)]);
  expect((await resumed.command("/tbox status")).text).toMatch(/Request +~[\d,]+ tokens/);
  expect([notesIn((await resumed.prompt())[0]), resumed.errors()]).toEqual([2, []]);
});

test("fold now needs folding on, and a path among the exempt tools is named as a mistake", async () => {
  const { pi } = await startReader({ tbox: { fold: false, folding: { exempt: ["todo_*", "docs/spec.md"] } } });
  expect(pi.notices().map(({ text }) => text)).toEqual([
    expect.stringMatching(/"docs\/spec.md" is a path. Move it to tbox.folding.keep/),
  ]);
  expect(await pi.command("/tbox fold now")).toMatchObject({
    level: "error",
    text: expect.stringContaining("/tbox fold on"),
  });
});

test("another Pi's fold off leaves this session as it is until a reload", async () => {
  const { sandbox, pi, read } = await startReader({ model: EAGER });
  const models = sandbox.readJson("../agent/models.json");
  models.providers.local.models.push({ ...models.providers.local.models[0], id: "other" });
  sandbox.write("../agent/models.json", models);
  const here = await sandbox.rpc();
  await read(1);
  sandbox.model.reply(...Array(4).fill({ tool: "read", args: { path: "0.txt" } }));
  await here.prompt();
  await pi.command("/tbox fold off");
  await here.send({ type: "set_model", provider: "local", modelId: "other" });
  await here.command("/tbox profile");
  expect(notesIn((await here.prompt())[0])).toBeGreaterThan(0);
  await here.reload();
  expect(notesIn((await here.prompt())[0])).toBe(0);
});

describe("on Anthropic's own models that bind their reasoning", () => {
  async function start(provider = {}) {
    const session = await startReader({
      provider: { binds: true, thinks: 100, cache: "markers", ...provider },
      extensions: { kit: toolsExtension(["question", "zoom", "memo_get"]) },
      tbox: { folding: { exempt: ["memo_*"] } },
      files: { "AGENTS.md": "Be brief." },
    });
    const { sandbox } = session;
    sandbox.write("../agent/models.json", {
      providers: { anthropic: { baseUrl: sandbox.model.url, apiKey: "unused" } },
    });
    session.pi = await sandbox.rpc(["--model", "anthropic/claude-opus-5-5"]);
    return session;
  }
  const editOf = ({ body }) => body.context_management?.edits[0];

  test("every request asks the server to clear, sparing the tools whose results stay whole", async () => {
    const { pi, model, read: readNew } = await start();
    const requests = await readNew(3);
    for (const request of requests)
      expect(editOf(request)).toMatchObject({
        type: "clear_tool_uses_20250919",
        exclude_tools: ["memo_get", "question"],
      });
    model.reply(read("AGENTS.md"));
    expect(editOf((await pi.prompt())[1]).exclude_tools).toContain("read");
    expect((await pi.command("/tbox status")).text).toContain("Anthropic's server clears old results");
    await pi.command("/tbox fold off");
    expect(editOf((await pi.prompt())[0])).toBeUndefined();
  });

  test.for(["context_management: not permitted", "invalid beta flag"])(
    "a refusal stops that for the session, and the request goes again: %s",
    async (message) => {
      const { sandbox, pi, model } = await start();
      await pi.prompt();
      const early = await pi.leafId();
      model.fallback = (request) => (editOf(request) ? { status: 400, message } : "ok");
      expect((await pi.prompt()).map((request) => editOf(request) !== undefined)).toEqual([true, false]);
      expect(pi.notices().at(-1).text).toContain("off for the rest of this session, as the provider refused");
      const resumed = await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
      expect([resumed.code, resumed.requests.length]).toEqual([0, 1]);
      await pi.tree(early);
      expect(await pi.prompt()).toHaveLength(1);
    },
  );

  test("so does a cache that is lost again and again, but not once", async () => {
    const { pi, model, reads } = await start();
    const losing = (call) => () => {
      model.provider.mostReadNext = 0;
      return call;
    };
    model.reply(...reads(2), ...reads(1).map(losing), ...reads(2));
    expect((await pi.prompt()).every(editOf)).toBe(true);
    model.reply(...reads(2).map(losing));
    expect(editOf((await pi.prompt()).at(-1))).toBeUndefined();
    expect((await pi.command("/tbox status")).text).toMatch(
      /waits for the window.*lost the cache again and again.*\/tbox cap/,
    );
  });
});

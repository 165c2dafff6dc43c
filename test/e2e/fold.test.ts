import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { toolsExtension } from "../support/harness.ts";
import { keepsPrefix } from "../support/prefix.ts";
import {
  EAGER,
  idIn,
  isNote,
  json,
  notesIn,
  RELUCTANT,
  recall,
  startReader as start,
  textOf,
} from "../support/reader.ts";
import { BUILT_INS, onDemand, pinnedOff, readOnly, resultOf, script, toolbox } from "../support/toolbox.ts";

const inPlace = { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true };

describe("folding", () => {
  test.for(["openai-completions", "anthropic-messages", "openai-responses"])(
    "on %s changes only old results, in batches, and lowers the bill",
    async (api) => {
      const provider = { cache: api === "anthropic-messages" ? "markers" : "prefix" };
      const options = { model: { api, cost: { input: 3, cacheRead: 0.3, cacheWrite: 3.75 } }, provider };
      const [ours, bare] = await Promise.all([start(options), start({ ...options, bare: true })]);
      for (let prompt = 0; prompt < 8; prompt++) await Promise.all([ours.read(3), bare.read(3)]);
      const { requests } = ours.model;
      const breaks = requests.slice(1).filter((request, at) => !keepsPrefix(requests[at], request)).length;
      expect(breaks).toBe((await ours.causes()).length);
      expect(breaks).toBeGreaterThan(1);
      expect(breaks).toBeLessThan(8);

      const conversation = ({ body }) =>
        JSON.stringify((body.messages ?? body.input).filter(({ role }) => role !== "system" && role !== "developer"));
      const restored = conversation(ours.model.last).replace(
        /\[Folded read (\d+).txt, 8,00\d chars, \\"[^"]*\\": tbox_recall \{\\"id\\":\\"\w+\\"\}\]/g,
        (_note, file) => JSON.stringify(textOf(Number(file))).slice(1, -1),
      );
      expect(restored).toBe(conversation(bare.model.last));

      const saved = (await bare.cost()) - (await ours.cost());
      const { fold } = await json(ours.pi, "/tbox status");
      expect(saved / (await bare.cost())).toBeGreaterThan(0.15);
      expect(fold.netPrice / saved).toBeCloseTo(1, 1);
      expect(fold).toMatchObject({
        enabled: true,
        batches: breaks,
        results: ours.model.last.raw.split("[Folded ").length - 1,
      });
    },
  );

  test("is off until asked for, loses nothing, and gives the same bytes after a resume, a fork and /tree", async () => {
    const session = await start({ model: EAGER, tbox: { fold: undefined } });
    const { sandbox, pi, model, read } = session;
    expect((await read(4)).at(-1).tools).toEqual(BUILT_INS);
    expect((await pi.command("/tbox fold on")).text).toContain("Folding is on");
    const [early, [folded]] = [await pi.leafId(), await pi.prompt()];
    expect([folded.tools, folded.toolResults.map(isNote)]).toEqual([
      [...BUILT_INS, "tbox_recall"],
      [true, true, false, false],
    ]);
    const [leaf, file] = [await pi.leafId(), sandbox.write("../copy.jsonl", sandbox.read(await pi.sessionFile()))];
    const [next] = await pi.prompt();

    await read(3);
    await pi.tree(leaf);
    expect((await pi.prompt())[0].raw).toBe(next.raw);
    await pi.tree(leaf);
    await pi.fork();
    expect((await pi.prompt())[0].raw).toBe(next.raw);
    expect((await sandbox.print(["--session", file, "hi"])).requests[0].raw).toBe(next.raw);
    await pi.tree(early);
    expect((await pi.prompt())[0].raw).toBe(folded.raw);

    expect(sandbox.read(file)).toContain(JSON.stringify(textOf(0)));
    const { records } = await json(pi, "/blackbox text");
    expect(
      records.filter(({ folded }) => folded).map(({ title, sections }) => [title, sections[0].text.slice(0, 7)]),
    ).toEqual([
      ["read 0.txt", "File 0."],
      ["read 1.txt", "File 1."],
    ]);
    expect(records.find(({ kind }) => kind === "fold").title).toMatch(/^Folded 2 results/);
    expect(notesIn((await sandbox.print(["--session", file, "hi"], { bare: true })).requests[0])).toBe(0);
    expect((await pi.command("/tbox fold off")).text).toMatch(/2 folded results will be whole again[^\n]*tokens\)\.\n/);
    await pi.prompt();
    expect([model.last.tools, notesIn(model.last)]).toEqual([BUILT_INS, 0]);
    expect(pi.errors()).toEqual([]);
  });

  test("leaves what is recent, unanswered, short, exempt or an instruction, and folds images and errors", async () => {
    const long = filler(3_000, 1);
    const kit = toolsExtension([
      { name: "brief", result: "word ".repeat(40) },
      { name: "memo_get", result: long },
      { name: "fail", error: long },
    ]);
    const lens = toolsExtension([{ ...readOnly("zoom", long), result: long, promptGuidelines: ["Zoom slowly."] }]);
    const skill = (name) => `---\nname: ${name}\ndescription: Helps.\n---\n${long}`;
    const { sandbox, pi, model, reads } = await start({
      model: { ...EAGER, api: "anthropic-messages", input: ["text", "image"] },
      extensions: { kit, lens },
      files: {
        "../agent/skills/tidy/SKILL.md": skill("tidy"),
        "../agent/skills/lone.md": skill("lone"),
        "worked.ts": `marker\n${long}`,
      },
      settings: onDemand("tbox.ext@lens"),
      tbox: { folding: { recentChars: 0, exempt: ["Memo_*"] } },
    });
    writeFileSync(
      `${sandbox.projectDir}/dot.png`,
      Buffer.from(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
        "base64",
      ),
    );
    const read = (path) => ({ tool: "read", args: { path } });
    const staying = [
      { tool: "brief" },
      { tool: "memo_get" },
      read(`${sandbox.agentDir}/skills/tidy/SKILL.md`),
      read("../agent/skills/lone.md"),
      toolbox({ action: "explain", tools: ["zoom"] }),
      read("worked.ts"),
    ];
    const edit = { tool: "edit", args: { path: "worked.ts", edits: [{ oldText: "marker", newText: "done" }] } };
    model.reply(
      [toolbox({ action: "call", tool: "zoom", arguments: { input: "far" } }), { tool: "fail" }, read("dot.png")],
      staying,
      [edit, ...reads(2)],
    );
    const [, first, , last] = await pi.prompt();
    expect([notesIn(first), first.raw.includes('image/png","data')]).toEqual([0, true]);
    expect(last.toolResults.map(isNote)).toEqual([true, true, true, ...Array(9).fill(false)]);
    expect(last.toolResults.slice(0, 3)).toMatchObject([
      {
        text: expect.stringMatching(/^\[Folded zoom far, .*\]\nGuidelines for zoom:\n {2}- Zoom slowly.$/),
        isError: false,
      },
      { isError: true },
      { text: expect.stringMatching(/^\[Folded read dot.png, .*1 image: /) },
    ]);
    expect(last.raw).not.toContain('"data"');
    model.reply(recall({ id: idIn(last.toolResults[2].text) }));
    expect((await pi.prompt())[1].raw).toContain('"data"');
  });

  test("works inside a run of a model that reasons, and keeps its signed thinking", async () => {
    const model = { ...EAGER, api: "anthropic-messages", reasoning: true };
    const { sandbox, read } = await start({ model, provider: { thinks: 100 } });
    expect((await read(5)).map(notesIn)).toEqual([0, 0, 0, 1, 2, 3]);
    expect(sandbox.model.provider.charges.at(-1).kept).toBe(5);
  });

  test("takes the moments at which the cache is lost anyway, and no other", async () => {
    const session = await start({
      model: { ...RELUCTANT, promptCache: { short: 300 } },
      extensions: { lens: toolsExtension(["zoom"]) },
    });
    const { sandbox, pi, read, causes } = session;
    await read(4);
    await pi.prompt();
    expect(await causes()).toEqual([]);

    const stored = sandbox
      .read(await pi.sessionFile())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const resumed = async (...more) => {
      const aged = stored.map((entry) => ({ ...entry, timestamp: new Date(Date.now() - 600_000).toISOString() }));
      const file = sandbox.write(
        "../aged.jsonl",
        `${[...aged, ...more].map((entry) => JSON.stringify(entry)).join("\n")}\n`,
      );
      return notesIn((await sandbox.print(["--session", file, "hi"])).requests[0]);
    };
    const { usage, provider, model } = stored.at(-1).message;
    const warmed = {
      type: "usage",
      id: "warm0001",
      parentId: stored.at(-1).id,
      timestamp: new Date().toISOString(),
      kind: "cache_warm",
      provider,
      model,
      usage,
    };
    expect([await resumed(), await resumed(warmed)]).toEqual([2, 0]);

    await pi.command("/tbox +lens off");
    await read(2);
    const models = sandbox.readJson("../agent/models.json");
    models.providers.local.models.push({ ...models.providers.local.models[0], id: "other" });
    sandbox.write("../agent/models.json", models);
    session.pi = await sandbox.rpc(["--session", await pi.sessionFile(), "--model", "local/other"]);
    await session.pi.prompt();
    expect(await causes()).toEqual(["tools", "model"]);
  });

  test("keeps tool changes in place, and works beside an extension that edits the context", async () => {
    const lens = toolsExtension([readOnly("zoom", "")]);
    const { pi, model, read, causes } = await start({
      model: { ...RELUCTANT, api: "anthropic-messages", compat: inPlace },
      extensions: { lens },
      settings: pinnedOff("tbox.ext@lens"),
    });
    await read(4);
    const before = model.last;
    await pi.command("/tbox +lens on");
    const [after] = await pi.prompt();
    expect([keepsPrefix(before, after), await causes()]).toEqual([true, []]);

    const editor = toolsExtension(
      [],
      `pi.on("context", ({ messages }) => ({ messages: [{ role: "user", content: "Be brief.", timestamp: 1 }, ...JSON.parse(JSON.stringify(messages).replaceAll("File", "Text"))] }));`,
    );
    const beside = await start({ model: EAGER, extensions: { editor } });
    const last = (await beside.read(4)).at(-1);
    expect([last.raw.includes("Be brief."), last.toolResults.map(({ text }) => text.slice(0, 7))]).toEqual([
      true,
      ["[Folded", "[Folded", "Text 2.", "Text 3."],
    ]);
  });

  test.for([false, true])(
    "comes before Pi would compact, and a conversation that fits only folded can be compacted (reasoning: %s)",
    async (reasoning) => {
      const contextWindow = 30_000;
      const { pi, model, read, reads, causes } = await start({
        model: { ...RELUCTANT, contextWindow, reasoning },
        settings: { compaction: { enabled: true, reserveTokens: 8_000, keepRecentTokens: 100 } },
      });
      await read(50);
      // So many at once that Pi finds the window full before we see a request.
      await read(4);
      model.reply(reads(6));
      await pi.prompt();
      await read(12);
      expect((await pi.entries()).filter(({ type }) => type === "compaction")).toEqual([]);
      expect(new Set(await causes())).toEqual(new Set(["window"]));
      expect(pi.events.filter(({ type, aborted }) => type === "compaction_end" && aborted).length).toBeGreaterThan(0);

      expect((await pi.command("/tbox fold off")).text).toMatch(/no longer fits the window of 30,000: run \/compact/);
      await pi.compact();
      await pi.prompt();
      expect(Math.max(...model.requests.map(({ raw }) => raw.length / 4))).toBeLessThan(contextWindow);
    },
  );

  test("keeps the cache between batches where the provider counts nothing, and says why Pi does not compact", async () => {
    const options = {
      model: { contextWindow: 65_536 },
      settings: { compaction: { enabled: true } },
      tbox: { folding: {} },
    };
    const { sandbox, pi, model, read, causes } = await start(options);
    model.counts = "nothing";
    await read(40);
    expect(pi.events.filter(({ type, aborted }) => type === "compaction_end" && aborted).length).toBeGreaterThan(10);
    expect((await causes()).length).toBeLessThan(8);
    const terminal = await sandbox.terminal({ args: ["--session", await pi.sessionFile()], rows: 70 });
    model.reply(...Array(3).fill({ tool: "bash", args: { command: "true" } }), "All read.");
    terminal.submit("hi");
    const screen = await terminal.waitFor(/folding has made room.*All read\./s);
    expect([screen.includes("cancelled"), screen.split("No compaction was needed").length - 1]).toEqual([false, 1]);
  });

  test("leaves a skill or an exempt tool's result that a script has fetched", async () => {
    const long = filler(3_000, 1);
    const { pi, model } = await start({
      model: EAGER,
      args: ["--tools", "read,bash,codemode,memo_get,tbox_recall"],
      extensions: { kit: toolsExtension([{ name: "memo_get", result: long }]) },
      files: { "tidy/SKILL.md": long, "plain.txt": long },
      tbox: { folding: { recentChars: 0, exempt: ["memo_*"] } },
    });
    const scripts = ['read({ path: "tidy/SKILL.md" })', "memo_get({})", 'read({ path: "plain.txt" })'];
    model.reply([
      ...scripts.map((call) => script(`return await tools.${call}`)),
      { tool: "bash", args: { command: "seq 900 | grep -v SKILL.md" } },
    ]);
    await pi.prompt();
    expect((await pi.prompt())[0].toolResults.map(isNote)).toEqual([false, false, true, true]);
  });

  test("brings results back while a neighbour keeps the recall tool off, and says so", async () => {
    const plan = toolsExtension(
      [],
      `pi.on("before_agent_start", ({ prompt }) => void (prompt === "plan" && pi.setActiveTools(["read"])));`,
    );
    const { pi, model, read } = await start({ model: EAGER, extensions: { plan } });
    expect(notesIn((await read(4)).at(-1))).toBe(2);
    await pi.prompt("plan");
    expect([model.last.tools, notesIn(model.last)]).toEqual([["read"], 0]);
    expect((await pi.command("/tbox status")).text).toContain("another extension has switched off tbox_recall");
  });

  test.for([{}, { api: "anthropic-messages", compat: inPlace }])(
    "says what a switch bills again, and counts it: %j",
    async (wire) => {
      const ours = await start({ model: wire });
      ours.model.counts = "cache";
      await ours.read(16);
      const rebilled = async () => (await json(ours.pi, "/tbox status")).fold.rebilledTokens;
      for (const state of ["off", "on"]) {
        const before = await rebilled();
        const [, claimed] = /once: about ([\d,]+) tokens/.exec((await ours.pi.command(`/tbox fold ${state}`)).text);
        await ours.pi.prompt();
        const { input } = (await ours.pi.entries()).findLast(({ message }) => message?.usage).message.usage;
        // This cache keeps the declarations before the one that changes, which we do not count on.
        expect(Math.abs(claimed.replaceAll(",", "") - input)).toBeLessThan(1_200);
        const { cacheLosses } = await json(ours.pi, "/tbox context");
        expect(cacheLosses.at(-1)).toMatchObject({
          tokens: (await rebilled()) - before,
          cause: `folding was switched ${state}`,
        });
      }
    },
  );

  test("warns where switching it off makes Pi compact", async () => {
    const { pi, read } = await start({
      model: { ...EAGER, contextWindow: 64_000 },
      settings: { compaction: { enabled: true } },
    });
    await read(24);
    for (const _twice of [1, 2])
      expect((await pi.command("/tbox fold off")).text).toContain("Pi will then /compact it");
  });

  test("follows a profile, as slim does, and stays under focus", async () => {
    const parameters = { type: "object", $defs: { unused: { type: "string" } } };
    const { pi, model, read } = await start({
      model: EAGER,
      trusted: true,
      extensions: { lens: toolsExtension([{ name: "zoom", parameters }]) },
      tbox: { fold: undefined },
      projectSettings: { tbox: { fold: true, profiles: { cheap: { fold: true, slim: true } } } },
    });
    const state = async () => {
      await pi.prompt();
      return [notesIn(model.last) > 0, model.last.tools.includes("tbox_recall"), !model.last.raw.includes("$defs")];
    };
    await read(4);
    expect(await state()).toEqual([false, false, false]);
    await pi.command("/tbox profile cheap");
    expect((await pi.command("/tbox fold off")).text).toContain("The profile cheap keeps it on");
    await pi.command("/tbox focus +lens");
    expect(await state()).toEqual([true, true, true]);
    expect((await pi.command("/tbox focus off")).text).toContain("will be whole again");
    expect(await state()).toEqual([false, false, false]);
  });

  test("does nothing where --tools leaves out the recall tool, and says so", async () => {
    const { sandbox, pi, read } = await start({ model: EAGER, args: ["--tools", "read"] });
    expect((await read(4)).map(notesIn)).toEqual(Array(5).fill(0));
    expect((await pi.command("/tbox status")).text).toMatch(/Folding +on, but nothing is folded: Pi's --tools/);
    const listed = await sandbox.rpc(["--tools", "read,tbox_recall"]);
    expect((await listed.prompt())[0].tools).toEqual(["read", "tbox_recall"]);
    await listed.command("/tbox fold off");
    expect((await listed.prompt())[0].tools).toEqual(["read"]);
  });
});

describe("tbox_recall", () => {
  test("gives the stored result without running the tool, as a recent one", async () => {
    const { sandbox, pi, model, read } = await start({ model: EAGER });
    const id = idIn((await read(4)).at(-1).toolResults[0].text);
    sandbox.write("0.txt", "changed since");
    model.reply(recall({ id, query: "", offset: null }), recall({ id: "nope" }));
    const [, recalled, unknown] = await pi.prompt();
    expect(unknown.toolResults.slice(-2).map(({ text }) => text)).toEqual([
      textOf(0),
      expect.stringContaining('has the id "nope"'),
    ]);
    expect(resultOf(recalled)).toBe(textOf(0));
    expect((await pi.command("/blackbox text kind:fold")).text).toContain(`tbox_recall ${id} (read)`);
    await pi.compact();
    model.reply(recall({ id }));
    expect(resultOf((await pi.prompt())[1])).toBe(textOf(0));
  });

  test("gives what a neighbour has made of an old result", async () => {
    const pruner = toolsExtension(
      [],
      `pi.on("context", ({ messages }) => {
      for (const { content } of messages.filter(({ role }) => role === "toolResult").slice(0, -4)) content[0].text = "[pruned]";
      return { messages };
    });`,
    );
    const { pi, model, read } = await start({ model: EAGER, extensions: { pruner } });
    const id = idIn((await read(4)).at(-1).toolResults[0].text);
    model.reply(recall({ id }));
    await pi.prompt();
    expect(resultOf(model.last)).toBe(textOf(0));
    await read(2);
    model.reply(recall({ id }));
    expect(resultOf((await pi.prompt())[1])).toBe("[pruned]");
  });

  test("pages and searches a result that was cut when new, which a full-size read or bash is not", async () => {
    const huge = Array.from(
      { length: 9_000 },
      (_, at) => `Zeile ${at} 语言 😀${at === 4_500 ? " Needle(1)" : ""}`,
    ).join("\n");
    const wide = `${"x".repeat(99)}\n`.repeat(1_500);
    const { pi, model } = await start({
      model: RELUCTANT,
      extensions: { dump: toolsExtension([{ name: "dump", result: huge }]) },
      files: { "wide.txt": wide },
    });
    model.reply([
      { tool: "dump" },
      { tool: "read", args: { path: "wide.txt" } },
      { tool: "bash", args: { command: "cat wide.txt" } },
    ]);
    const [cut, ...whole] = (await pi.prompt())[1].toolResults.map(({ text }) => text);
    expect(whole.map((text) => [text.length > 50_000, idIn(text)])).toEqual(Array(2).fill([true, undefined]));
    const [head, tail] = cut.split(/\n\[The middle is cut: .*\]\n/);
    expect([huge.startsWith(head), huge.endsWith(tail)]).toEqual([true, true]);
    expect(50 * 1024 - Buffer.byteLength(cut)).toBeOneOf([0, 1, 2, 3, 4, 5, 6, 7]);

    const id = idIn(cut);
    model.reply(recall({ id, query: "needle(" }));
    expect(resultOf((await pi.prompt())[1])).toBe(`${huge.indexOf("Zeile 4500")}: Zeile 4500 语言 😀 Needle(1)`);
    model.reply(recall({ id }));
    model.fallback = (request) => {
      const next = /tbox_recall (\{.*\}) goes on/.exec(resultOf(request));
      return next ? recall(JSON.parse(next[1])) : "ok";
    };
    const pages = (await pi.prompt()).slice(1).map((request) => resultOf(request).replace(/\n\[Characters .*$/, ""));
    expect(pages.join("")).toBe(huge);
  });
});

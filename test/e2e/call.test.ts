import { describe, expect, test } from "vitest";
import {
  createSandbox,
  fixtureServer,
  maskingExtension,
  memoryServer,
  toolsExtension,
  until,
} from "../support/harness.ts";
import { keepsPrefix } from "../support/prefix.ts";
import { BUILT_INS, detailsOf, onDemand, RISK, readOnly, resultOf, script, toolbox, use } from "../support/toolbox.ts";

const GUIDELINE = "Save every file before you list its symbols.";
const parameters = {
  type: "object",
  required: ["file"],
  properties: { file: { type: "string" }, kind: { enum: ["class", "function"] } },
};
const lens = toolsExtension([
  {
    ...readOnly("lens_symbols", "List symbols. It reads the index."),
    parameters,
    promptSnippet: "Symbols",
    promptGuidelines: [GUIDELINE],
  },
  readOnly("lens_references", "Find every use of a symbol."),
  { name: "lens_rename", description: "Rename a symbol everywhere." },
  { ...readOnly("lens_debug", "Dump the symbol cache."), defaultActive: false },
  { ...readOnly("lens_ask", "Ask the user."), exposure: "model-only" },
]);
const LENS = "tbox.ext@lens";
const call = (tool, args = {}, more = {}) => ({ action: "call", tool, arguments: args, ...more });
const symbols = call("lens_symbols", { file: "a.ts" });
const ran = (sandbox) => sandbox.calls().map(({ tool }) => tool);
const json = async (pi, line) => JSON.parse((await pi.command(`${line} --json`)).text);
const confirming = (more = {}) => ({
  ...onDemand(LENS),
  tbox: { ...onDemand(LENS).tbox, toolbox: { confirm: true, ...more } },
});
const inPlace = { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true };
const withCodemode = { defaultTools: [...BUILT_INS, "codemode"] };

/** An extension with one read-only tool, whose body has `params`, `signal`, `onUpdate` and `ctx`. */
const running = (name, body) =>
  `pi.registerTool({ name: "${name}", label: "x", description: "x", parameters: { type: "object" }, annotations: { readOnlyHint: true },
    async execute(_id, params, signal, onUpdate, ctx) { ${body} } });`;

describe("a call through toolbox", () => {
  test.for([
    ["completions", {}, {}],
    ["Anthropic", { api: "anthropic-messages" }, {}],
    ["Anthropic with tool changes in place", { api: "anthropic-messages", compat: inPlace }, {}],
    [
      "Responses",
      { api: "openai-responses", compat: { supportsMidConvoSystemMessages: true, supportsAdditionalTools: true } },
      {},
    ],
    ["codemode", {}, withCodemode],
    ["codemode's mode only", {}, { ...withCodemode, codemode: { mode: "only" } }],
  ])("changes no byte that was sent: %s", async ([, model, settings]) => {
    const mcp = { wiki: fixtureServer("wiki", ["save-page"]) };
    const sandbox = await createSandbox({
      model,
      mcp,
      extensions: { lens },
      settings: { ...onDemand(LENS, "tbox.mcp@wiki"), ...settings },
    });
    const pi = await sandbox.rpc();
    await pi.prompt();
    const active = await pi.activeTools();
    await use(sandbox, pi, { action: "search", query: "symbols" }, symbols, call("save-page", {}, { ...RISK, ttl: 1 }));
    sandbox.model.reply([symbols, call("lens_references"), symbols].map(toolbox));
    for (let prompt = 0; prompt < 3; prompt++) await pi.prompt();

    expect(ran(sandbox).sort()).toEqual(["lens_references", ...Array(3).fill("lens_symbols"), "save-page"]);
    const { requests } = sandbox.model;
    expect(requests.slice(1).map((request, at) => keepsPrefix(requests[at], request))).toEqual(Array(8).fill(true));
    expect(await pi.activeTools()).toEqual(active);
    expect(await json(pi, "/toolbox")).toMatchObject({ verdict: "pass", loans: [], consents: [] });
    expect(pi.errors()).toEqual([]);
  });

  test("refuses what cannot be borrowed, and lends what Pi cannot run", async () => {
    const portal = maskingExtension({ version: 2, toolsets: [{ id: "web", tools: [readOnly("browse", "")] }] });
    const sandbox = await createSandbox({ extensions: { lens, portal }, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    await pi.command("/tbox +web off");
    await pi.command("/tbox tool lens_references off");
    const refusals = {
      browse: "which is switched off",
      lens_references: "is switched off by a tool rule",
      lens_debug: "is kept inactive by its own extension",
      grep: "is a tool of Pi's that is not active",
      toolbox: 'Unknown tool "toolbox"',
    };
    const run = await use(sandbox, pi, ...Object.keys(refusals).map((name) => call(name, {}, RISK)), call("lens_ask"));
    expect(run.slice(1, -1).map(resultOf)).toEqual(
      Object.values(refusals).map((text) => expect.stringContaining(text)),
    );
    expect(resultOf(run.at(-1))).toContain("lens_ask was not run, as Pi runs it only when it is declared");
    expect(run.at(-1).tools).toEqual([...BUILT_INS, "lens_ask", "toolbox"]);
    expect(ran(sandbox)).toEqual([]);
  });

  test("has a consent that is asked for once, and lasts and ends as a loan does", async () => {
    const sandbox = await createSandbox({ extensions: { lens }, settings: confirming({ ttl: 2 }) });
    const [bare, risky] = [call("lens_rename"), call("lens_rename", {}, RISK)];
    sandbox.model.reply(toolbox(risky));
    expect(resultOf((await sandbox.print("rename")).requests[1])).toContain("no UI");

    const pi = await sandbox.rpc();
    const questions = () => pi.events.filter(({ method }) => method === "confirm").length;
    const isAllowed = async () => resultOf((await use(sandbox, pi, bare))[1]) === "lens_rename ran";
    const consent = async () => {
      pi.answer(true);
      await use(sandbox, pi, risky);
    };
    pi.answer(false);
    const refused = await use(sandbox, pi, bare, risky);
    expect(refused.slice(1).map(resultOf)).toEqual([
      expect.stringContaining("riskAcknowledged"),
      expect.stringContaining("The user declined"),
    ]);
    expect(ran(sandbox)).toEqual([]);

    const before = await pi.leafId();
    pi.answer(true);
    sandbox.model.reply([toolbox(risky), toolbox(risky)]);
    await pi.prompt();
    expect([questions(), ran(sandbox).length]).toEqual([2, 2]);
    expect(await json(pi, "/toolbox")).toMatchObject({
      loans: [],
      consents: [{ tool: "lens_rename", promptsLeft: 2, chars: 0 }],
    });
    await pi.reload();
    // Each call renews it.
    for (let prompt = 0; prompt < 3; prompt++) expect(await isAllowed()).toBe(true);

    const endings = {
      idle: async () => [await pi.prompt(), await pi.prompt()],
      returned: () => pi.command("/toolbox return all"),
      deactivated: () => use(sandbox, pi, { action: "deactivate", toolsets: ["lens"] }),
      toggled: async () => [await pi.command("/tbox +lens off"), await pi.command("/tbox +lens auto")],
      ruled: async () => [
        await pi.command("/tbox tool lens_rename off"),
        await pi.command("/tbox tool lens_rename on"),
      ],
      focused: async () => [await pi.command("/tbox focus +lens"), await pi.command("/tbox focus off")],
      left: () => pi.tree(before),
    };
    for (const [name, end] of Object.entries(endings)) {
      await end();
      expect(await isAllowed(), name).toBe(false);
      await consent();
      expect(await isAllowed(), name).toBe(true);
    }
    expect(sandbox.model.requests.flatMap(({ tools }) => tools)).not.toContain("lens_rename");
  });

  test("shows the user its arguments, and both ends of a long one", async () => {
    const sandbox = await createSandbox({ extensions: { lens }, settings: confirming() });
    const pi = await sandbox.rpc();
    pi.answer(false);
    const args = { script: `start ${"x".repeat(9_000)} end`, input: "prod\u001b[2J\u202e" };
    await use(sandbox, pi, call("lens_rename", args, RISK));
    const { message } = pi.events.find(({ method }) => method === "confirm");
    expect(message).toMatch(
      /This call: lens_rename\n {2}script: "start x+ … [\d,]+ more chars … x+ end"\n {2}input: "prod/,
    );
    expect([message.includes("\u001b"), message.includes("\u202e"), message.length < 1_000]).toEqual([
      false,
      false,
      true,
    ]);
  });

  test("is the only way: the tool's own name and a script get the call to make, even while it runs", async () => {
    const slow = toolsExtension(
      [],
      running(
        "hold",
        `record("call", { tool: "hold" }); await new Promise((done) => { globalThis.done = done; }); return { content: [] };`,
      ),
    );
    const sandbox = await createSandbox({
      extensions: {
        lens,
        slow,
        opener: toolsExtension([], running("open", "globalThis.done(); return { content: [] };")),
      },
      mcp: { wiki: fixtureServer("wiki", ["save_page"]) },
      settings: { ...onDemand(LENS, "tbox.ext@slow", "tbox.mcp@wiki"), ...withCodemode },
    });
    const pi = await sandbox.rpc();
    sandbox.model.reply({ tool: "lens_rename" }, { tool: "save_page" }, script("return tools.lens_rename({})"), [
      toolbox(call("hold")),
      script("try { return await tools.hold({}) } finally { await tools.open({}) }"),
    ]);
    const hint = (tool) => expect.stringContaining(`{"action":"call","tool":"${tool}","arguments":`);
    const run = await pi.prompt();
    expect(run.slice(1).map(resultOf)).toEqual(
      ["lens_rename", "mcp__wiki__save_page", "lens_rename", "hold"].map(hint),
    );
    expect(ran(sandbox)).toEqual(["hold"]);
  });

  test("shows neighbours the real call, and their block holds", async () => {
    const guard = toolsExtension(
      [],
      `pi.on("tool_call", ({ toolName, input }) => {
      if (toolName !== "toolbox") record("seen", { toolName, input });
      if (input.file === "secret") return { block: true, reason: "Not that file." };
    });`,
    );
    const sandbox = await createSandbox({
      model: { api: "anthropic-messages" },
      extensions: { lens },
      extensionsBefore: { guard },
      settings: onDemand(LENS),
    });
    const pi = await sandbox.rpc();
    const [, blocked] = await use(sandbox, pi, call("lens_symbols", { file: "secret" }));
    expect(sandbox.journal("seen")).toEqual([{ toolName: "lens_symbols", input: { file: "secret" } }]);
    expect(blocked.toolResults[0]).toMatchObject({ text: expect.stringMatching(/^Not that file\./), isError: true });
    expect(ran(sandbox)).toEqual([]);
  });

  test("passes on images, errors, progress and aborts, and runs calls side by side", async () => {
    const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    const tools = [
      running(
        "shot",
        `onUpdate({ content: [{ type: "text", text: "half" }] });
        return { content: [{ type: "text", text: "a\\u001b[1m" }, { type: "image", data: "${pixel}", mimeType: "image/png" }], details: { own: 1 } };`,
      ),
      running("fail", `throw new Error("It broke.");`),
      running(
        "meet",
        `const met = (globalThis.met ??= []);
        await new Promise((done) => met.push(done) === 2 && met.forEach((each) => each()));
        return { content: [{ type: "text", text: "met" }] };`,
      ),
      running(
        "wait",
        `record("call", { tool: "wait" });
        await new Promise((done) => signal.addEventListener("abort", done));
        throw new Error("Operation aborted");`,
      ),
    ];
    const sandbox = await createSandbox({
      extensions: { kit: toolsExtension([], tools.join("\n")) },
      settings: onDemand("tbox.ext@kit"),
    });
    const pi = await sandbox.rpc();
    const active = await pi.activeTools();
    sandbox.model.reply(
      ["shot", "fail", "meet", "meet"].map((name) => toolbox(call(name))),
      toolbox(call("wait")),
    );
    const prompt = pi.prompt();
    await until(() => ran(sandbox).includes("wait"));
    expect((await json(pi, "/toolbox")).verdict).toBe("pass");
    await pi.send({ type: "abort" });
    await prompt;

    const results = (await pi.entries())
      .map(({ message }) => message)
      .filter((message) => message?.role === "toolResult");
    expect(results).toMatchObject([
      {
        isError: false,
        content: [{ text: "a\u001b[1m" }, { data: pixel }],
        toolName: "shot",
        details: { own: 1 },
      },
      { isError: true, content: [{ text: "It broke." }] },
      ...Array(2).fill({ isError: false, content: [{ text: "met" }] }),
      { isError: true, content: [{ text: "Operation aborted" }] },
    ]);
    const updates = pi.events.filter(
      ({ type, toolName }) => type === "tool_execution_update" && toolName === "toolbox",
    );
    expect(updates).toMatchObject([{ partialResult: { content: [{ text: "half" }] } }]);
    expect(await pi.activeTools()).toEqual(active);
  });

  test("lets a tool call others on demand, but none that is off or that the user wants to be asked about", async () => {
    const portal = maskingExtension(
      {
        version: 2,
        toolsets: [
          { id: "web", tools: [readOnly("browse", "")] },
          { id: "learn", tools: [], names: ["study"], requires: ["web"] },
        ],
      },
      running(
        "study",
        `for (const name of ["browse", "lens_references", "lens_rename"]) await ctx.executeTool(name, {}); return { content: [] };`,
      ),
    );
    const sandbox = await createSandbox({ extensions: { lens, portal }, settings: onDemand(LENS, "web", "learn") });
    const pi = await sandbox.rpc();
    await use(sandbox, pi, call("study"));
    expect(ran(sandbox)).toEqual(["browse", "lens_references", "lens_rename"]);
    const settings = sandbox.readJson("../agent/settings.json");
    sandbox.write("../agent/settings.json", { ...settings, tbox: { ...settings.tbox, toolbox: { confirm: true } } });
    await pi.reload();
    await pi.command("/tbox tool browse off");
    await use(sandbox, pi, call("study"));
    expect(ran(sandbox).slice(3)).toEqual(["lens_references"]);
  });

  test("tells the guidelines once, and answers wrong arguments with the signature", async () => {
    const sandbox = await createSandbox({ extensions: { lens }, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    const [, first, second] = await use(sandbox, pi, symbols, symbols);
    expect([first, second].map(resultOf)).toEqual([
      `lens_symbols ran\nGuidelines for lens_symbols:\n  - ${GUIDELINE}`,
      "lens_symbols ran",
    ]);
    await pi.prompt();
    await pi.compact();
    expect(resultOf((await use(sandbox, pi, symbols))[1])).toContain(GUIDELINE);

    const signature = `read-only): List symbols.\n  {file: string, kind?: "class"|"function"}\n  - ${GUIDELINE}`;
    const run = await use(
      sandbox,
      pi,
      call("lens_symbols"),
      call("lens_symbols", "{file"),
      { action: "search", query: "lens_symbols" },
      { action: "explain", tool: "lens_symbols" },
    );
    expect(run.slice(1, 4).map(resultOf)).toEqual(Array(3).fill(expect.stringContaining(signature)));
    expect(resultOf(run[4])).toContain(`It reads the index.\n  ${JSON.stringify(parameters)}\n  - ${GUIDELINE}`);
    expect(ran(sandbox)).toHaveLength(3);
  });

  test("takes a server's own name for a tool where only one has it", async () => {
    const mcp = Object.fromEntries(
      ["a", "b"].map((name) => [name, fixtureServer(name, [readOnly("seek", ""), readOnly(`get-${name}`, "")])]),
    );
    const sandbox = await createSandbox({ mcp, settings: onDemand("tbox.mcp@a", "tbox.mcp@b") });
    const pi = await sandbox.rpc();
    const run = await use(
      sandbox,
      pi,
      { tool: "get-a", arguments: '{"input":"x"}', ttl: 0, tools: [] },
      call("seek"),
      call("seek", {}, { toolsets: ["b"] }),
      { action: "borrow", tool: "get_b" },
    );
    expect(resultOf(run[2])).toMatch(/"seek" is ambiguous. Name one of: mcp__[ab]__seek, mcp__[ab]__seek/);
    expect(sandbox.calls()).toEqual([
      { server: "a", tool: "get-a", args: { input: "x" } },
      { server: "b", tool: "seek", args: {} },
    ]);
    expect(run[4].tools).toContain("mcp__b__get_b");
  });

  test("counts as a use of the real tool, and shows under its name", async () => {
    const sandbox = await createSandbox({ extensions: { lens }, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    sandbox.model.reply({ tool: "lens_symbols" });
    await use(sandbox, pi, symbols, symbols, call("lens_rename"));
    expect((await json(pi, "/tbox why lens_symbols")).calls).toBe(2);
    expect((await pi.command("/tbox why +lens")).text).toContain("2 calls in this session");
    expect((await json(pi, "/toolbox")).toolsets[0].tools.filter(({ calls }) => calls > 0)).toMatchObject([
      { name: "lens_symbols", calls: 2 },
    ]);
    expect((await json(pi, "/blackbox text tool:lens_symbols kind:tool")).records).toMatchObject(
      Array(2).fill({ tool: "lens_symbols", title: "lens_symbols a.ts" }),
    );
    expect(
      (await json(pi, "/tbox suggest")).toolsets[0].tools.find(({ name }) => name === "lens_symbols").calls,
    ).toBeGreaterThanOrEqual(2);

    const terminal = await sandbox.terminal({ args: ["--session", await pi.sessionFile()] });
    await terminal.waitFor(/lens_symbols on demand {"file":"a.ts"}\s+lens_symbols ran/);
  });
});

describe("on demand", () => {
  test("has a search that names what is declared or left to scripts", async () => {
    const mcp = {
      docs: fixtureServer("docs", [{ name: "lookup", description: "Look up a symbol." }], { exposure: "codemode" }),
    };
    const extensions = {
      lens,
      tags: toolsExtension([
        { name: "tags", description: "Jump to a symbol." },
        { name: "untag", description: "Drop a symbol." },
      ]),
    };
    const sandbox = await createSandbox({ mcp, extensions, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    await pi.waitForTool("mcp__docs__lookup");
    await pi.command("/tbox tool untag off");
    const text = resultOf((await use(sandbox, pi, { action: "search", query: "jump, drop or look up" }))[1]);
    expect(text.split("\n").sort()).toEqual([
      "2 tools found.",
      "mcp__docs__lookup (scripts reach it): use codemode.",
      "tags (already declared): call it by its own name.",
    ]);
    expect(await detailsOf(pi)).toEqual([{ action: "search", matches: [] }]);
  });

  test("refuses a loan that the window has no room for, also after others of the same turn", async () => {
    const big = toolsExtension(["one", "two", "six"].map((name) => readOnly(name, "word ".repeat(5_000))));
    const sandbox = await createSandbox({
      model: { contextWindow: 16_000 },
      extensions: { big },
      settings: onDemand("tbox.ext@big"),
    });
    const pi = await sandbox.rpc();
    const borrow = (name) => toolbox({ action: "activate", tools: [name] });
    sandbox.model.reply(
      toolbox({ action: "activate", toolsets: ["big"] }),
      [borrow("one"), borrow("two"), borrow("six")],
      toolbox(call("six")),
    );
    const run = await pi.prompt();
    expect(resultOf(run[1])).toMatch(/^Refused: Declaring 3 tools takes about 18,\d+ tokens, .* Use the call action/);
    expect(run[2].tools).toContain("one");
    expect(run[2].tools).not.toContain("six");
    expect(resultOf(run[3])).toBe("six ran");
  });

  test("takes in Pi's resource tools while no server with resources is on", async () => {
    const mcp = {
      memory: memoryServer(),
      wiki: fixtureServer("wiki", ["page"], { resources: ["wiki://home"] }),
      plain: fixtureServer("plain", ["ping"]),
    };
    const sandbox = await createSandbox({ mcp, settings: onDemand("tbox.mcp@memory", "tbox.mcp@wiki") });
    const read = call("read_mcp_resource", { server: "wiki", uri: "wiki://home" });
    sandbox.model.reply(toolbox(read));
    const { requests } = await sandbox.print("read it");
    expect(requests[0].tools.toSorted()).toEqual([...BUILT_INS, "mcp__plain__ping", "toolbox"].sort());
    expect(keepsPrefix(requests[0], requests[1])).toBe(true);
    expect(resultOf(requests[1])).toContain("The text of wiki://home");

    const pi = await sandbox.rpc();
    const resourceTools = ({ tools }) => tools.filter((name) => name.includes("mcp_resource"));
    const [, lent] = await use(sandbox, pi, { action: "activate", tools: ["list_mcp_resources"] });
    expect(resourceTools(lent)).toEqual(["list_mcp_resources"]);
    expect(await json(pi, "/tbox why read_mcp_resource")).toMatchObject({
      state: "on-demand",
      decidedBy: { state: "auto" },
    });
    await pi.command("/tbox +wiki off");
    const [, refused] = await use(sandbox, pi, read);
    expect(resultOf(refused)).toContain("The MCP server wiki is switched off");
    await pi.command("/tbox +wiki on");
    expect(resourceTools((await pi.prompt())[0])).toHaveLength(3);
    expect((await json(pi, "/toolbox")).loans).toEqual([]);
  });
});

import { describe, expect, test } from "vitest";
import {
  createSandbox,
  filesystemServer,
  fixtureServer,
  maskingExtension,
  memoryServer,
  toolsExtension,
} from "../support/harness.ts";
import { BUILT_INS, detailsOf, onDemand, RISK, readOnly, resultOf, toolbox, use } from "../support/toolbox.ts";

const lens = toolsExtension([
  readOnly("lens_symbols", "List the symbols that a file defines."),
  readOnly("lens_references", "Find every use of a symbol."),
  { name: "lens_rename", description: "Rename a symbol everywhere." },
  { ...readOnly("lens_debug", "Dump the symbol cache."), defaultActive: false },
]);
const portal = maskingExtension({
  version: 2,
  toolsets: [
    { id: "web", tools: [readOnly("browse", "Open a web page.")] },
    { id: "learn", tools: [readOnly("recall", "Recall a site's layout.")], requires: ["web"] },
  ],
});
const LENS = "tbox.ext@lens";
const declarationOf = (request) => request.declarations.find(({ name }) => name === "toolbox");
const borrowed = (request) => request.tools.filter((name) => ![...BUILT_INS, "toolbox"].includes(name)).sort();

describe("the toolbox tool", () => {
  test("leaves the request as bare Pi's until something is on demand", async () => {
    const sleeper = toolsExtension(
      ["nap", "run"],
      `pi.on("session_start", () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "nap")));`,
    );
    const sandbox = await createSandbox({ extensions: { lens }, extensionsBefore: { sleeper } });
    for (const flags of [[], ["--tools", "read,nap,run,toolbox"]]) {
      const [bare, ours] = [
        await sandbox.print([...flags, "hi"], { bare: true }),
        await sandbox.print([...flags, "hi"]),
      ];
      expect(ours.requests[0].tools).toContain("run");
      expect(ours.requests[0].raw).toBe(bare.requests[0].raw);
    }
  });

  test("finds, plans, lends on the very next request, and takes back", async () => {
    const sandbox = await createSandbox({
      extensions: { lens, portal },
      files: { "../agent/pi-tbox/groups.json": { research: { toolsets: ["learn", "gone"] } } },
    });
    const pi = await sandbox.rpc();
    await pi.command("/tbox all auto");
    const entriesBefore = (await pi.entries("tbox-change")).length;

    const looking = await use(
      sandbox,
      pi,
      { action: "search", query: "where are symbols used" },
      { action: "recommend", query: "rename things" },
      { action: "explain", toolsets: ["lens"] },
      { action: "plan", toolsets: ["lens"] },
      { action: "plan", tools: ["lens_rename"] },
    );
    const [found, recommended, , planned, gated] = await detailsOf(pi);
    expect(looking.map(({ tools }) => tools)).toEqual(Array(6).fill([...BUILT_INS, "toolbox"]));
    expect(found.matches.map(({ tool }) => tool)).toEqual(["lens_references", "lens_symbols", "lens_rename"]);
    expect(found.matches[0]).toEqual({ tool: "lens_references", toolset: LENS });
    expect(recommended.recommended).toEqual([{ toolset: LENS, profile: "all" }]);
    expect(resultOf(looking[3])).toMatch(/lens_rename \(not read-only, \d+ chars\): Rename a symbol/);
    expect(planned).toMatchObject({ allowed: true, tools: ["lens_references", "lens_symbols"] });
    expect(gated).toMatchObject({ allowed: false, tools: ["lens_rename"] });
    expect(await pi.entries("tbox-change")).toHaveLength(entriesBefore);

    sandbox.model.reply(
      toolbox({ action: "activate", toolsets: ["lens"], autoContinue: true, ttl: null }),
      { tool: "lens_symbols" },
      toolbox({ action: "activate", tools: ["lens_rename"] }),
      toolbox({ action: "activate", toolsets: ["lens", "research"], profile: "all", ...RISK }),
      toolbox({ action: "deactivate", toolsets: "lens", tools: '["recall"]' }),
      toolbox({ action: "doctor" }),
    );
    const run = await pi.prompt("tidy the parser");
    expect(run.map(borrowed)).toEqual([
      [],
      ...Array(3).fill(["lens_references", "lens_symbols"]),
      ["browse", "lens_references", "lens_rename", "lens_symbols", "recall"],
      ["browse"],
      ["browse"],
    ]);
    expect(sandbox.calls()).toEqual([{ tool: "lens_symbols", args: {} }]);
    expect(resultOf(run[3])).toMatch(/^Refused: lens_rename is not read-only.*riskAcknowledged.*riskJustification/);
    expect((await detailsOf(pi)).at(-1)).toEqual({ action: "doctor", verdict: "pass", findings: [] });
    // No continuation message, and an index that no loan moves.
    expect(run[6].body.messages.filter(({ role }) => role === "user")).toHaveLength(2);
    expect(new Set([...looking, ...run].map((request) => JSON.stringify(declarationOf(request)))).size).toBe(1);
    expect(declarationOf(run[0]).description).toContain("lens: lens_references lens_rename lens_symbols\n");

    await pi.command("/tbox all on");
    expect((await pi.prompt())[0].tools.toSorted()).toEqual(
      [...BUILT_INS, "browse", "lens_references", "lens_rename", "lens_symbols", "recall"].sort(),
    );
    expect(pi.errors()).toEqual([]);
  });

  test("refuses the whole call for one name that cannot be borrowed", async () => {
    const sandbox = await createSandbox({ extensions: { lens, portal }, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    await pi.command("/tbox +web off");
    await pi.command("/tbox tool lens_references off");
    const refusals = {
      browse: "browse is in web, which is switched off. The user can allow it with /tbox +web auto.",
      lens_references: "/tbox tool lens_references on",
      lens_debug: "lens_debug is kept inactive by its own extension",
      grep: "grep is a tool of Pi's that is not active",
      lens_symbls: 'Unknown tool "lens_symbls". Did you mean lens_symbols?',
    };
    const calls = Object.keys(refusals).map((name) => ({ action: "activate", tools: ["lens_symbols", name], ...RISK }));

    const run = await use(sandbox, pi, ...calls);
    expect(run.slice(1).map(resultOf)).toEqual(Object.values(refusals).map((text) => expect.stringContaining(text)));
    expect(run.flatMap(borrowed)).toEqual([]);
    expect(await pi.entries("tbox-loans")).toEqual([]);

    await use(sandbox, pi, { action: "activate", tools: ["lens_symbols"], pin: true });
    await pi.command("/tbox focus +web");
    const focused = await use(sandbox, pi, { action: "activate", tools: ["lens_symbols"] });
    expect(focused.map(({ tools }) => tools)).toEqual(Array(2).fill([...BUILT_INS, "browse"]));
  });

  test("asks the user where a setting says so, and fails closed with nobody to ask", async () => {
    const sandbox = await createSandbox({
      extensions: { lens },
      settings: { ...onDemand(LENS), tbox: { ...onDemand(LENS).tbox, toolbox: { confirm: true } } },
      trusted: true,
      projectSettings: { tbox: { toolbox: { confirm: false, readOnly: ["*"] } } },
    });
    const call = { action: "activate", tools: ["lens_rename"], ...RISK };
    sandbox.model.reply(toolbox(call));
    const { requests } = await sandbox.print("rename it");
    expect(resultOf(requests[1])).toContain("no UI");
    expect(borrowed(requests[1])).toEqual([]);

    const pi = await sandbox.rpc();
    pi.answer(false, true);
    const run = await use(
      sandbox,
      pi,
      { action: "activate", tools: ["lens_symbols"] },
      { ...call, action: "plan" },
      call,
      call,
    );
    expect(resultOf(run[3])).toContain("The user declined to lend lens_rename");
    expect(run.slice(3).map(borrowed)).toEqual([["lens_symbols"], ["lens_rename", "lens_symbols"]]);
    const questions = pi.events.filter(({ method }) => method === "confirm");
    expect(questions.map(({ message }) => message)).toEqual(
      Array(2).fill(expect.stringContaining(RISK.riskJustification)),
    );
  });

  test("rolls back exactly when Pi throws or half-applies a loan", async () => {
    const faulty = `import { AgentSession } from "@earendil-works/pi-coding-agent";
      export default function () {
        const real = AgentSession.prototype.setActiveToolsByName;
        AgentSession.prototype.setActiveToolsByName = function (names) {
          const fault = names.includes("lens_symbols") && globalThis.fault;
          if (fault) globalThis.fault = null;
          if (fault === "throws") throw new Error("out of order");
          const lost = { halves: "lens_symbols", drops: "read" }[fault];
          real.call(this, names.filter((name) => name !== lost));
          if (fault === "adds") real.call(this, [...names, "grep"]);
          if (fault === "throws late") throw new Error("out of order");
        };
      }`;
    const sandbox = await createSandbox({ extensions: { lens, faulty }, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    const before = await pi.activeTools();

    for (const fault of ["throws", "throws late", "halves", "drops", "adds"]) {
      await pi.command("/tbox sync");
      await pi.evaluate(`globalThis.fault = "${fault}"`);
      const [first, second] = await use(sandbox, pi, { action: "activate", toolsets: ["lens"] });
      expect(resultOf(second), fault).toMatch(/^Refused: Pi .* Nothing was changed\.$/);
      expect([second.body.tools, second.system], fault).toEqual([first.body.tools, first.system]);
      expect(await pi.activeTools(), fault).toEqual(before);
    }
    expect(await pi.entries("tbox-loans")).toEqual([]);

    expect(borrowed((await use(sandbox, pi, { action: "activate", toolsets: ["lens"] }))[1])).toHaveLength(2);
  });

  test("has a doctor that reports a broken baseline and leaves it to sync", async () => {
    const notes = maskingExtension({ version: 2, toolsets: [{ id: "notes", tools: ["jot"], names: ["unborn"] }] });
    const sandbox = await createSandbox({ extensions: { lens, notes }, settings: onDemand(LENS) });
    const pi = await sandbox.rpc();
    await use(sandbox, pi, { action: "activate", tools: ["lens_symbols"] }, { action: "doctor" });
    expect((await detailsOf(pi)).at(-1)).toMatchObject({ verdict: "warn", findings: [{ names: ["unborn"] }] });
    expect((await pi.command("/tbox sync")).text).toContain("Already in sync");

    await pi.setActiveTools([...BUILT_INS, "toolbox"]);
    const run = await use(sandbox, pi, { action: "doctor" }, { action: "activate", tools: ["lens_references"] });
    expect((await detailsOf(pi)).at(-2)).toMatchObject({
      verdict: "fail",
      findings: [
        { check: "baseline", names: ["jot", "lens_references", "lens_rename"] },
        { check: "registrations" },
        { check: "loans", names: ["lens_symbols"] },
      ],
    });
    expect(run.flatMap(borrowed)).toEqual([]);

    await pi.command("/tbox sync");
    expect(borrowed((await pi.prompt())[0])).toEqual(["jot", "lens_symbols"]);
  });

  test("yields its name to another extension's tool", async () => {
    const rival = toolsExtension(["toolbox"], `pi.registerCommand("toolbox", { handler: async () => {} });`);
    const sandbox = await createSandbox({ extensions: { lens, rival }, settings: onDemand(LENS) });
    const [bare, ours] = [await sandbox.print("hi", { bare: true }), await sandbox.print("hi")];
    expect(ours).toMatchObject({ code: 0, stderr: "" });
    expect(ours.requests[0].raw).toBe(bare.requests[0].raw);
  });

  test("indexes real servers on the first request of pi -p, in whatever order they connect", async () => {
    const mcp = { files: filesystemServer(), memory: memoryServer() };
    const sandbox = await createSandbox({ mcp, settings: onDemand("tbox.mcp@files", "tbox.mcp@memory") });
    sandbox.write("note.txt", "borrowed and read");
    sandbox.model.reply(toolbox({ action: "activate", toolsets: ["files"], profile: "read" }), {
      tool: "mcp__files__read_text_file",
      args: { path: "note.txt" },
    });
    const { requests } = await sandbox.print("read the note");
    expect(requests[0].tools).toContain("toolbox");
    expect(requests[0].raw).not.toContain("mcp__files__");
    expect(declarationOf(requests[0]).description).toMatch(/\nfiles: .*directory.*\nmemory: .*entities/);
    expect(requests[1].tools).not.toContain("mcp__files__write_file");
    expect(resultOf(requests[2])).toContain("borrowed and read");

    sandbox.write("../agent/mcp.json", { mcpServers: { memory: mcp.memory, files: mcp.files } });
    expect(declarationOf((await sandbox.print("again")).requests[0])).toEqual(declarationOf(requests[0]));
  });
});

describe("a loan", () => {
  test("runs out between prompts unless it is called, pinned or required, and follows /tree", async () => {
    const sandbox = await createSandbox({ extensions: { lens, portal }, settings: onDemand(LENS, "web", "learn") });
    const pi = await sandbox.rpc();
    await pi.prompt();
    const beforeLoans = await pi.leafId();
    await use(
      sandbox,
      pi,
      { action: "activate", tools: ["lens_symbols", "recall"], ttl: 2 },
      { action: "activate", tools: ["lens_references"], ttl: 1, pin: true },
    );
    const all = ["browse", "lens_references", "lens_symbols", "recall"];
    expect(borrowed((await pi.prompt())[0])).toEqual(all);
    const midway = await pi.leafId();

    sandbox.model.reply({ tool: "recall" }, toolbox({ action: "status" }));
    const last = await pi.prompt();
    expect(last.map(borrowed)).toEqual([all, all, all]);
    expect(resultOf(last[2])).toContain("lens_symbols (last prompt)");
    await pi.reload();
    const renewed = ["browse", "lens_references", "recall"];
    for (const tools of [renewed, renewed, ["lens_references"]])
      expect(borrowed((await pi.prompt())[0])).toEqual(tools);

    await pi.tree(midway);
    for (const tools of [all, ["lens_references"]]) expect(borrowed((await pi.prompt())[0])).toEqual(tools);
    await pi.tree(beforeLoans);
    expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, "toolbox"]);

    await use(sandbox, pi, { action: "activate", tools: ["lens_symbols"] });
    const counts = [];
    for (let prompt = 0; prompt < 9; prompt++) counts.push(borrowed((await pi.prompt())[0]).length);
    expect(counts).toEqual([1, 1, 1, 1, 1, 1, 1, 1, 0]);
    expect(pi.errors()).toEqual([]);
  });

  test("survives a resume whose server is slow to return", async () => {
    const tools = [readOnly("peek", "Look."), readOnly("scan", "Look around.")];
    const mcp = { slow: fixtureServer("slow", tools) };
    const sandbox = await createSandbox({ mcp, extensions: { lens }, settings: onDemand("tbox.mcp@slow", LENS) });
    const first = await sandbox.rpc();
    const [, lent] = await use(sandbox, first, { action: "activate", tools: ["mcp__slow__peek", "lens_symbols"] });
    const file = await first.sessionFile();
    await first.close();

    sandbox.write("../agent/mcp.json", { mcpServers: { slow: fixtureServer("slow", tools, { held: true }) } });
    const pi = await sandbox.rpc(["--session", file]);
    expect(JSON.parse((await pi.command("/toolbox --json")).text)).toMatchObject({
      verdict: "warn",
      loans: [
        { tool: "lens_symbols", active: true },
        { tool: "mcp__slow__peek", toolset: "tbox.mcp@slow", active: false, promptsLeft: 8 },
      ],
    });
    sandbox.release("slow");
    await pi.waitForTool("mcp__slow__peek");
    const [request] = await pi.prompt();
    expect(request.body.tools).toEqual(lent.body.tools);
    const [, more] = await use(sandbox, pi, { action: "activate", toolsets: ["slow", "lens"] });
    expect(borrowed(more)).toEqual(["lens_references", "lens_symbols", "mcp__slow__peek", "mcp__slow__scan"]);
  });
});

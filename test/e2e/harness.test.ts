import { describe, expect, test } from "vitest";
import {
  createSandbox,
  filesystemServer,
  fixtureServer,
  maskingExtension,
  memoryServer,
  toolsExtension,
} from "../support/harness.ts";
import { BUILT_INS } from "../support/toolbox.ts";

describe("the harness, against bare Pi", () => {
  test.for(["openai-completions", "anthropic-messages"] as const)("records and scripts %s", async (api) => {
    const web = toolsExtension([
      { name: "search", promptSnippet: "Search the web", promptGuidelines: ["Cite what you find."] },
      { name: "fetch", error: "No such page" },
      { name: "asleep", defaultActive: false },
    ]);
    const sandbox = await createSandbox({ bare: true, model: { api }, extensions: { web } });
    sandbox.model.reply(
      [{ tool: "search", args: { input: "ink" } }, { tool: "fetch" }],
      (request) => `${request.toolResults.length} results`,
      { status: 400, message: "Out of credit" },
    );

    const { stdout, code, requests } = await sandbox.print("look it up");

    expect({ stdout, code }).toEqual({ stdout: "2 results\n", code: 0 });
    expect(requests[0].tools).toEqual([...BUILT_INS, "search", "fetch"]);
    expect(requests[0].system).toContain("Cite what you find.");
    expect(requests[1].toolResults).toMatchObject([
      { name: "search", text: "search ran" },
      { name: "fetch", text: "No such page" },
    ]);
    expect(sandbox.calls()).toContainEqual({ tool: "search", args: { input: "ink" } });
    expect(await sandbox.print("again")).toMatchObject({ code: 1, stderr: expect.stringContaining("Out of credit") });
  });

  test("drives a session over RPC", async () => {
    const ask = toolsExtension(
      ["ping"],
      `pi.registerCommand("ask", { async handler(_line, ctx) {
        const isSure = await ctx.ui.confirm("Sure?", "Really");
        ctx.ui.setStatus("ask", "asked");
        ctx.ui.notify("sure: " + isSure, "warning");
      } });
      pi.on("session_start", () => record("order", "after"));`,
    );
    const sandbox = await createSandbox({
      bare: true,
      model: {
        api: "anthropic-messages",
        compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true },
      },
      extensions: { ask },
      extensionsBefore: { early: toolsExtension([], `pi.on("session_start", () => record("order", "before"));`) },
    });
    const pi = await sandbox.rpc();
    expect(sandbox.journal("order")).toEqual(["before", "after"]);

    pi.answer(true);
    expect(await pi.command("/ask")).toMatchObject({ text: "sure: true", level: "warning" });
    expect((await pi.command("/ask")).text).toBe("sure: false");
    expect(await pi.waitForStatus("asked", "ask")).toBe("asked");

    await pi.prompt("one");
    const afterOne = await pi.leafId();
    sandbox.addExtension("lens/index.ts", toolsExtension(["zoom"]));
    await pi.reload();
    await pi.setActiveTools(["read", "zoom"]);
    const [second] = await pi.prompt("two");
    expect(second.tools).toEqual(["read", "zoom"]);
    expect(second.declarations.map(({ name }) => name)).toContain("ping");

    await pi.tree(afterOne);
    await pi.fork();
    await pi.prompt("three");
    await pi.compact();
    const file = await pi.sessionFile();
    expect(pi.errors()).toEqual([]);
    await expect(pi.command("/nobody")).rejects.toThrow("No extension handled /nobody");
    expect(await pi.close()).toBe(0);

    const resumed = await sandbox.rpc(["--session", file]);
    const entries = await resumed.entries();
    expect(entries.map(({ type }) => type)).toContain("compaction");
    expect(JSON.stringify(entries)).not.toContain('"two"');
  });

  test("connects real MCP servers, and a held one when it is released", async () => {
    const sandbox = await createSandbox({
      bare: true,
      trusted: true,
      mcp: { files: filesystemServer(), memory: memoryServer() },
      projectMcp: { slow: fixtureServer("slow", ["nap"], { held: true }) },
    });
    const pi = await sandbox.rpc();
    await pi.waitForTool("mcp__files__read_text_file");
    await pi.waitForTool("mcp__memory__create_entities");
    expect(await pi.activeTools()).not.toContain("mcp__slow__nap");

    sandbox.release("slow");
    await pi.waitForTool("mcp__slow__nap");
    const entities = [{ name: "Ink", entityType: "library", observations: [] }];
    sandbox.model.reply([{ tool: "mcp__slow__nap" }, { tool: "mcp__memory__create_entities", args: { entities } }]);
    await pi.prompt();

    expect(sandbox.calls()).toEqual([{ server: "slow", tool: "nap", args: {} }]);
    expect(sandbox.read("../home/memory.jsonl")).toContain("Ink");
  });

  test.for([1, 2] as const)("has a v%i masking copy that cascades, restores and enforces", async (version) => {
    const portal = maskingExtension({
      version,
      toolsets: [
        { id: "web", tools: ["browse"], emitMemberEvents: true },
        { id: "learn", tools: ["note"], requires: ["web"] },
        { id: "pinned", tools: ["rare"] },
      ],
    });
    const settings = { toolsetDefaults: { "toolset-state:pinned": { enabled: false } } };
    const sandbox = await createSandbox({ bare: true, settings, extensions: { portal } });
    const pi = await sandbox.rpc();
    expect(await pi.activeTools()).toEqual([...BUILT_INS, "browse", "note"]);

    await pi.command(`/mask-v${version} off web`);
    const changes = sandbox.maskingEvents().filter(({ event }) => event === "changed");
    expect(changes.map(({ id, member }) => member ?? id)).toEqual(
      version === 1 ? ["web", "browse", "learn"] : ["web", "learn"],
    );
    expect(await pi.entries("toolset-state:learn")).toMatchObject([{ data: { enabled: false } }]);
    await pi.reload();
    expect(await pi.activeTools()).toEqual(BUILT_INS);
    await pi.setActiveTools([...BUILT_INS, "browse"]);
    expect((await pi.prompt())[0].tools).toEqual(BUILT_INS);

    // Someone who leaves focus without setting the mirror is overruled by v1.
    await pi.command(`/mask-v${version} focus pinned`);
    await pi.evaluate(`pi.appendEntry("toolset-resolution-mode", { mode: "exclusion" })`);
    expect((await pi.prompt())[0].tools).toEqual(version === 1 ? [...BUILT_INS, "rare"] : BUILT_INS);
  });

  test.for(["fullscreen", "regular"] as const)("drives the %s interface", async (mode) => {
    const pick = toolsExtension(
      [],
      `pi.registerCommand("pick", {
        getArgumentCompletions: () => [{ value: "wrong", label: "wrong" }],
        async handler(line, ctx) {
          const choice = await ctx.ui.select("Pick " + line, ["apple", "pear"]);
          ctx.ui.setStatus("pick", "\\x1b[38;2;1;2;3mpicked " + choice + "\\x1b[39m");
        },
      });`,
    );
    const sandbox = await createSandbox({ bare: true, extensions: { pick } });
    const pi = await sandbox.terminal({ mode, cols: 80, rows: 24 });

    pi.submit("/pick fruit");
    await pi.waitFor("Pick fruit");
    pi.press("down", "enter");
    await pi.waitFor("picked pear");
    expect(pi.cell("picked pear").color).toBe("#010203");

    pi.submit("/pick again");
    await pi.waitFor("Pick again");
    pi.press("escape");
    await pi.waitForGone("Pick again");
    pi.type("hello");
    pi.press("left");
    await pi.waitFor((screen) => screen.includes("hello") && pi.cursor().x === pi.find("hello").x + 4);
    sandbox.model.reply("Hello yourself");
    pi.press("enter");
    await pi.waitFor("Hello yourself");

    pi.resize(40, 20);
    await pi.waitFor(/^─{40}$/m);
    await expect(pi.waitFor("absent", 0)).rejects.toThrow("Hello yourself");
  });
});

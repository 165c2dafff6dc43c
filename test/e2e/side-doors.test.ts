import { describe, expect, test } from "vitest";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension } from "../support/harness.ts";
import { BUILT_INS, onDemand, pinnedOff, readOnly, resultOf, script, use } from "../support/toolbox.ts";

const RESOURCE_TOOLS = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

describe("a choice that agrees with a pin outlasts the pin", () => {
  const extensions = { x: toolsExtension(["x_tool"]), y: toolsExtension(["y_tool"]) };

  test.for([
    ["+x off", ["y_tool"]],
    ["all off", []],
    ["solo +y", ["y_tool"]],
  ])("%s", async ([command, others]) => {
    const sandbox = await createSandbox({ extensions, settings: pinnedOff("tbox.ext@x") });
    const pi = await sandbox.rpc();
    await pi.command("/tbox defaults clear --global");
    await pi.command(`/tbox ${command}`);
    await pi.reload();
    expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, ...others]);
  });

  test("auto, which keeps the loans that run", async () => {
    const sandbox = await createSandbox({
      extensions: { x: toolsExtension([readOnly("look"), "edit_it"]) },
      settings: onDemand("tbox.ext@x"),
    });
    const pi = await sandbox.rpc();
    await use(sandbox, pi, { action: "activate", tools: ["look"] });
    await pi.command("/tbox defaults clear --global");
    expect((await pi.command("/tbox +x auto")).text).toBe("x is already on demand.");
    await pi.reload();
    expect((await pi.prompt())[0].tools.toSorted()).toEqual([...BUILT_INS, "look", "toolbox"].sort());
  });
});

describe("a prompt that a neighbour sends before our session_start", () => {
  // It holds up the start until the run has ended, so the order is no race.
  const eager = (send) =>
    toolsExtension(
      [],
      `let settle;
      pi.on("agent_end", () => settle?.());
      pi.on("session_start", () => new Promise((resolve) => { settle = resolve; ${send}; }));`,
    );
  const sendUser = eager(`pi.sendUserMessage("early")`);
  const sendCustom = eager(
    `pi.sendMessage({ customType: "x", content: "early", display: true }, { triggerTurn: true })`,
  );
  const extensions = { x: toolsExtension(["x_tool"]), y: toolsExtension(["y_tool"]) };

  test.for([
    ["a pin", sendUser, pinnedOff("tbox.ext@x"), []],
    ["a pin, with a custom message", sendCustom, pinnedOff("tbox.ext@x"), []],
    ["--tbox", sendUser, {}, ["--tbox", "+y"]],
  ])("neither sends nor runs what is off by %s", async ([, early, settings, args]) => {
    const sandbox = await createSandbox({ extensionsBefore: { early }, extensions, settings });
    sandbox.model.reply([{ tool: "x_tool" }, { tool: "y_tool" }]);
    await sandbox.rpc(args);
    await sandbox.waitForRequest(2);
    expect(sandbox.model.requests.map(({ tools }) => tools)).toEqual([0, 1].map(() => [...BUILT_INS, "y_tool"]));
    expect(sandbox.calls().map(({ tool }) => tool)).toEqual(["y_tool"]);
  });

  test("keeps a --tbox that names a toolset which is yet to be registered", async () => {
    const late = toolsExtension([], `pi.on("session_start", () => registerTools(pi, ["late_tool"]));`);
    const sandbox = await createSandbox({ extensionsBefore: { sendUser }, extensions: { ...extensions, late } });
    const pi = await sandbox.rpc(["--tbox", "+late"]);
    await pi.prompt();
    expect(sandbox.model.requests.map(({ tools }) => tools)).toEqual([BUILT_INS, [...BUILT_INS, "late_tool"]]);
    expect(pi.notices()).toEqual([]);
  });

  test("does not bring back, at a reload, a --tbox focus that the user left", async () => {
    const sandbox = await createSandbox({ extensionsBefore: { sendUser }, extensions });
    const pi = await sandbox.rpc(["--tbox", "+y"]);
    await pi.command("/tbox focus off");
    await pi.reload();
    expect((await sandbox.waitForRequest(2)).tools).toContain("x_tool");
  });
});

describe("a toolset that is off is off whole", () => {
  const odata = { name: "query", parameters: { type: "object", properties: { $filter: { type: "string" } } } };
  const mcp = { srv: fixtureServer("srv", ["plain", "later", odata], { toolExposure: { later: "deferred" } }) };
  const extensions = { lens: toolsExtension(["lens_plain", { name: "lens_later", exposure: "deferred" }]) };
  const names = ["mcp__srv__later", "mcp__srv__query", "lens_later"];
  const callAll = script(`for (const name of ${JSON.stringify(names)}) try { await tools[name]({}); } catch {}`);

  test("scripts and tool_search reach its other tools only while it is on or on demand", async () => {
    const sandbox = await createSandbox({ mcp, extensions });
    const pi = await sandbox.rpc(["--tools", "+codemode"]);
    await pi.waitForTool("mcp__srv__query");
    await pi.command("/tbox all off");
    sandbox.model.reply(callAll, { tool: "tool_search", args: { query: "later" } });
    const requests = await pi.prompt();
    expect(sandbox.calls()).toEqual([]);
    expect(requests.flatMap(({ tools }) => tools).filter((name) => names.includes(name))).toEqual([]);
    expect(requests[0].raw).not.toContain("mcp__srv");
    const why = JSON.parse((await pi.command("/tbox why lens_later --json")).text);
    expect(why).toMatchObject({ state: "off", decidedBy: { rule: "session" }, command: "/tbox +tbox.ext@lens on" });

    await pi.command("/tbox all auto");
    sandbox.model.reply(callAll);
    await pi.prompt();
    // Pi 1.6 declares a tool whatever its parameters are called.
    const isMoved = (await pi.allTools()).some(({ exposure }) => exposure === "codemode");
    expect(sandbox.calls().map(({ tool }) => tool)).toEqual(["later", ...(isMoved ? ["query"] : []), "lens_later"]);
  });

  test("also where its toolsets are its author's, or a flag has kept its other tools out", async () => {
    const later = (name) => ({ name, exposure: "deferred" });
    const toolsets = ["web", "learn"].map((id) => ({ id, tools: [`${id}_get`] }));
    const portal = maskingExtension(
      { version: 2, toolsets },
      `registerTools(pi, [${JSON.stringify(later("web_extra"))}]);`,
    );
    const sandbox = await createSandbox({
      extensions: { ...extensions, portal, quiet: toolsExtension([later("quiet")]) },
      settings: pinnedOff("tbox.ext@lens"),
    });
    const pi = await sandbox.rpc(["--tools", "+codemode", "--exclude-tools", "lens_plain"]);
    const ran = async () => {
      const seen = sandbox.calls().length;
      sandbox.model.reply(
        script(`for (const name of ["web_extra", "lens_later", "quiet"]) try { await tools[name]({}); } catch {}`),
      );
      await pi.prompt();
      return sandbox
        .calls()
        .slice(seen)
        .map(({ tool }) => tool);
    };
    await pi.command("/tbox +web off");
    expect(await ran()).toEqual(["web_extra", "quiet"]);
    expect((await pi.command("/tbox all off")).text).toMatch(/Still reachable from scripts: quiet/);
    expect(await ran()).toEqual(["quiet"]);
  });

  test("also a direct server all of whose tools Pi left to scripts", async () => {
    const toolExposure = { later: "deferred" };
    const sandbox = await createSandbox({
      mcp: { srv: fixtureServer("srv", ["later"], { toolExposure }) },
      settings: pinnedOff("tbox.mcp@srv"),
    });
    const pi = await sandbox.rpc(["--tools", "+codemode"]);
    await pi.waitForTool("mcp__srv__later");
    sandbox.model.reply(callAll);
    await pi.prompt();
    expect(sandbox.calls()).toEqual([]);
    await pi.command("/tbox +srv on");
    sandbox.model.reply(callAll);
    await pi.prompt();
    expect(sandbox.calls().map(({ tool }) => tool)).toEqual(["later"]);
  });

  test("its resources are neither read nor listed, and the resource tools go with the last such server", async () => {
    const mcp = {
      "my-vault": fixtureServer("my-vault", ["a"], { resources: ["vault://secret"] }),
      docs: fixtureServer("docs", ["b"], { resources: ["docs://intro"] }),
      bare: fixtureServer("bare", ["c"]),
    };
    const sandbox = await createSandbox({ mcp, settings: pinnedOff("tbox.mcp@my_vault") });
    const pi = await sandbox.rpc(["--tools", "+codemode"]);
    const read = (server, uri) => ({ tool: "read_mcp_resource", args: { server, uri } });
    sandbox.model.reply([
      read(" my-vault", "vault://secret"),
      read("docs", "docs://intro"),
      { tool: "list_mcp_resources", args: { server: "my-vault" } },
      { tool: "list_mcp_resources" },
      { tool: "list_mcp_resource_templates" },
      script("return await tools.list_mcp_resources({});"),
    ]);
    const results = (await pi.prompt())[1].toolResults.map(({ text }) => text);
    expect(sandbox.calls().map(({ server }) => server)).toEqual(["docs"]);
    expect(results.map((text) => /switched off/.test(text))).toEqual([true, false, true, false, false, false]);
    for (const listing of results.slice(3))
      expect([/docs:/.test(listing), /vault/.test(listing)]).toEqual([true, false]);

    await pi.command("/tbox +docs off");
    expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, "codemode", "mcp__bare__c"]);
    expect((await pi.command("/tbox why read_mcp_resource")).text).toContain("every server with resources is off");
    await pi.command("/tbox +docs on");
    expect((await pi.prompt())[0].tools).toEqual(expect.arrayContaining(RESOURCE_TOOLS));
  });

  test("the first request has no resource tools when a pin has their only server off", async () => {
    const mcp = {
      docs: fixtureServer("docs", ["b"], { resources: ["docs://intro"] }),
      bare: fixtureServer("bare", ["c"]),
      dead: { command: "/nonexistent", exposure: "direct" },
    };
    const sandbox = await createSandbox({ mcp, settings: pinnedOff("tbox.mcp@docs") });
    expect((await sandbox.print("hi")).requests[0].tools).toEqual([...BUILT_INS, "mcp__bare__c"]);
  });
});

describe("pi-mcp-adapter's other routes", () => {
  // As the adapter documents it: each call, by whatever route, is first offered on the event bus.
  const adapter = toolsExtension(
    ["aa_wipe", "aa_look"],
    `const call = async (name) => {
      let decide;
      const [serverName, originalToolName] = name.split("_");
      pi.events.emit("pi-mcp-adapter:tool-approval-request", { serverName, originalToolName, prefixedToolName: name, claim: (by) => (decide ??= by) === by });
      if ((await decide?.()) !== "deny") record("call", { tool: name });
      return { content: [{ type: "text", text: "done" }] };
    };
    const route = (name, target) => pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} }, execute: (_id, args) => call(target(args)) });
    route("mcp", ({ server, tool }) => (server ? server + "_" + tool : tool));
    route("mcp__bb", ({ tool }) => "bb_" + tool);
    route("mcpScript", ({ code }) => code);`,
  );

  test("do not run a tool that is off, and the reply names them", async () => {
    const sandbox = await createSandbox({ extensions: { adapter } });
    const pi = await sandbox.rpc();
    expect((await pi.command("/tbox tool aa_wipe cc_del* mcp__bb off")).text).toMatch(/mcp and mcpScript.*refused too/);
    const mcp = (args) => ({ tool: "mcp", args });
    const scripted = (code) => ({ tool: "mcpScript", args: { code } });
    sandbox.model.reply([
      mcp({ tool: "aa_wipe" }),
      mcp({ server: "aa", tool: "wipe" }),
      ...["aa_wipe", "cc_delete", "bb_any", "cc_get"].map(scripted),
      mcp({ tool: "aa_look" }),
    ]);
    const [, { toolResults }] = await pi.prompt();
    expect(
      sandbox
        .calls()
        .map(({ tool }) => tool)
        .sort(),
    ).toEqual(["aa_look", "cc_get"]);
    for (const { text } of toolResults.slice(0, 2)) expect(text).toContain("aa_wipe is switched off");
  });
});

describe("an extension's own bash that is off", () => {
  const extensions = { sandboxed: toolsExtension(["bash"]) };
  const broken = "throw new Error('no longer loads');";

  test.for(["+sandboxed off", "tool bash off"])(
    "by %s is not replaced with Pi's when the extension fails",
    async (command) => {
      const sandbox = await createSandbox({ extensions });
      const pi = await sandbox.rpc();
      await pi.command(`/tbox ${command}`);
      sandbox.addExtension("sandboxed", broken);
      await pi.reload();
      await pi.setActiveTools(BUILT_INS);
      sandbox.model.reply({ tool: "bash", args: { command: "echo RAN-$((6*7))" } });
      const requests = await pi.prompt();
      expect(requests.map(({ tools }) => tools)).toEqual([0, 1].map(() => ["read", "edit", "write"]));
      expect(resultOf(requests[1])).not.toContain("RAN-42");
      expect(JSON.parse((await pi.command("/tbox why bash --json")).text).command).toBe("/tbox tool bash on");
      expect((await pi.command("/tbox tool bash on")).text).toContain("Turned on: bash");
      expect((await pi.prompt())[0].tools).toContain("bash");
    },
  );

  test("and on again leaves Pi's bash alone", async () => {
    const sandbox = await createSandbox({ extensions });
    const pi = await sandbox.rpc();
    for (const state of ["off", "on"]) await pi.command(`/tbox +sandboxed ${state}`);
    sandbox.addExtension("sandboxed", broken);
    await pi.reload();
    expect((await pi.prompt())[0].tools).toContain("bash");
  });
});

test("an owner's disable() switches off a toolset that is on demand, and what requires it", async () => {
  // With no member active, its copy sees nothing to do: no entry, and no event.
  const owner = maskingExtension(
    {
      version: 1,
      toolsets: [
        { id: "web", tools: [readOnly("web_get")] },
        { id: "learn", requires: ["web"], tools: [readOnly("learn")] },
      ],
    },
    `const entry = globalThis.__piToolMaskingRegistry.get("web");
    entry.toolset = new (class { #calls = 0; disable() { return ++this.#calls; } })();
    const handle = entry.toolset;
    pi.registerCommand("web-off", { handler: async (_args, ctx) => ctx.ui.notify("call " + handle.disable(pi)) });
    // As from a subagent in this process, whose session has other tools.
    pi.registerCommand("child-off", { handler: async () => void handle.disable({ getActiveTools: () => ["read"] }) });`,
  );
  const sandbox = await createSandbox({ extensions: { owner, x: toolsExtension(["x_tool"]) } });
  const pi = await sandbox.rpc();
  await pi.command("/tbox all auto");
  await pi.command("/child-off");
  expect((await pi.command("/tbox +web auto")).text).toContain("already");
  expect((await pi.command("/web-off")).text).toBe("call 2");
  const requests = await use(
    sandbox,
    pi,
    { action: "activate", tools: ["web_get"] },
    { action: "activate", tools: ["learn"] },
  );
  expect(requests.slice(1).map(resultOf)).toEqual([0, 1].map(() => expect.stringContaining("switched off")));
  expect(requests.at(-1).tools).toEqual([...BUILT_INS, "toolbox"]);
});

test.for([
  ["deferred", false],
  ["codemode", true],
])("with the last command tool off beside a %s server, codemode stays: %s", async ([exposure, stays]) => {
  const sandbox = await createSandbox({ mcp: { srv: fixtureServer("srv", ["a"], { exposure }) } });
  const pi = await sandbox.rpc();
  await pi.waitForTool("mcp__srv__a");
  await pi.command("/dynamic-tools new one");
  await pi.command("/tbox +one off");
  expect((await pi.prompt())[0].tools.includes("codemode")).toBe(stays);
  expect((await pi.command("/dynamic-tools")).text).not.toContain("keep codemode on");
});

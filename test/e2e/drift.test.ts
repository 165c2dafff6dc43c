import { expect, test } from "vitest";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension } from "../support/harness.ts";

const dropping = (command, tool) =>
  `pi.registerCommand("${command}", { handler: async () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "${tool}")) });`;

test("a narrowed set is reported, not fought, and sync repairs it", async () => {
  const extensions = {
    lens: toolsExtension(["zoom", "pan"], dropping("nap", "pan")),
    plan: toolsExtension([], dropping("plan", "zoom")),
  };
  const pi = await (await createSandbox({ extensions })).rpc();

  await pi.command("/nap");
  expect((await pi.command("/tbox")).text).not.toMatch(/drift/i);
  await pi.command("/plan");
  await pi.waitForStatus("○ tbox (drift)");
  expect((await pi.command("/tbox list")).text).toContain("tbox.ext@lens (on, but 1 inactive). Run /tbox sync");
  expect((await pi.prompt())[0].tools).toEqual(["read", "bash", "edit", "write"]);
  expect((await pi.command("/tbox sync")).text).toMatch(/^Restored: zoom\n/);
  expect(pi.status()).toBe("○ tbox");
  expect((await pi.command("/tbox sync")).text).toContain("Already in sync");

  // A whole new set drops the anchor too. Built-ins are not ours to bring back.
  await pi.setActiveTools(["read"]);
  expect((await pi.prompt())[0].tools).toEqual(["read"]);
  expect(pi.status()).toBe("○ tbox (drift)");
  await pi.command("/tbox sync");
  expect((await pi.prompt())[0].tools).toEqual(["read", "zoom"]);
});

test("sync names what --tools keeps out, and claims no success", async () => {
  const portal = maskingExtension({ version: 2, toolsets: [{ id: "web", tools: ["browse", "fetch"] }] });
  const sandbox = await createSandbox({ extensions: { portal }, mcp: { srv: fixtureServer("srv", ["ping"]) } });
  const pi = await sandbox.rpc(["--tools", "read,browse"]);
  await pi.waitForTool("mcp__srv__ping");
  await pi.waitForStatus("○ tbox");
  expect(pi.status()).toBe("○ tbox");

  await pi.command("/tbox +srv off");
  expect((await pi.command("/tbox +srv on")).text).toContain("Pi refused to activate mcp__srv__ping");
  expect(await pi.command("/tbox sync")).toMatchObject({
    level: "warning",
    text: expect.stringMatching(/^Pi refused to activate mcp__srv__ping, fetch\. Check the --tools/),
  });
  expect(pi.status()).toBe("○ tbox (drift)");
});

test("a masking copy that obeys an untrusted project's pin shows as drift", async () => {
  const portal = maskingExtension({ version: 2, toolsets: [{ id: "web", tools: ["browse"] }] });
  const projectSettings = { toolsetDefaults: { "toolset-state:web": { enabled: false } } };
  const pi = await (await createSandbox({ extensionsBefore: { portal }, trusted: false, projectSettings })).rpc();
  expect((await pi.command("/tbox list")).text).toContain("web (on, but 1 inactive)");
});

test("a dormant tool that its owner wakes while it is masked comes with on", async () => {
  const lazy = toolsExtension(
    ["loader", { name: "heavy", defaultActive: false }, { name: "scripted", exposure: "deferred" }],
    `pi.registerCommand("load", { handler: async () => pi.setActiveTools([...pi.getActiveTools(), "heavy"]) });`,
  );
  const pi = await (await createSandbox({ extensions: { lazy }, settings: { defaultTools: ["+codemode"] } })).rpc();
  expect((await pi.command("/tbox +lazy off")).text).toMatch(/out of reach of scripts: scripted/);
  await pi.command("/load");
  expect((await pi.prompt())[0].tools).not.toContain("heavy");
  await pi.reload();
  await pi.command("/tbox +lazy on");
  expect((await pi.prompt())[0].tools.slice(-2)).toEqual(["loader", "heavy"]);
});

test.each([
  ["some tools", 'pi.getActiveTools().filter((name) => name !== "zoom")'],
  ["the whole set", '["read"]'],
])("a plan mode that starts before us and takes %s is drift, and an owner is not", async (_, kept) => {
  const atStart = (names) => `pi.on("session_start", () => pi.setActiveTools(${names}));`;
  const extensionsBefore = {
    lens: toolsExtension(["zoom", "pan"], atStart('pi.getActiveTools().filter((name) => name !== "pan")')),
    plan: toolsExtension([], atStart(kept)),
  };
  const pi = await (await createSandbox({ extensionsBefore })).rpc();
  await pi.waitForStatus("○ tbox (drift)");
  expect((await pi.command("/tbox sync")).text).toMatch(/^Restored: zoom\n/);
  await pi.prompt();
  await pi.reload();
  expect((await pi.command("/tbox sync")).text).toMatch(/^Restored: zoom\n/);
});

test("what a plan mode took is still drift after /tree and a resume", async () => {
  const extensions = {
    lens: toolsExtension(["zoom", "pan"], dropping("nap", "pan")),
    plan: toolsExtension([], dropping("plan", "zoom")),
  };
  const sandbox = await createSandbox({ extensions });
  const first = await sandbox.rpc();
  await first.prompt();
  await first.command("/nap");
  await first.command("/plan");
  await first.prompt();
  const planning = await first.leafId();
  await first.command("/tbox sync");
  await first.prompt();
  await first.tree(planning);
  expect(JSON.parse((await first.command("/tbox why zoom --json")).text).state).toBe("missing");
  await first.prompt();
  const file = await first.sessionFile();
  await first.close();

  const resumed = await sandbox.rpc(["--session", file]);
  expect((await resumed.prompt())[0].tools.slice(4)).toEqual([]);
  expect((await resumed.command("/tbox sync")).text).toMatch(/^Restored: zoom\n/);
  expect((await resumed.prompt())[0].tools.slice(4)).toEqual(["zoom"]);
});

test("sync announces pins that changed on disk, and keeps those of a file that broke", async () => {
  const portal = maskingExtension({ version: 2, toolsets: [{ id: "web", tools: ["browse"] }] });
  const sandbox = await createSandbox({ extensions: { portal, lens: toolsExtension(["zoom"]) } });
  const pi = await sandbox.rpc();
  const start = await pi.leafId();
  const path = "../agent/settings.json";
  const toolsetDefaults = { "toolset-state:tbox.ext@lens": { enabled: false } };
  sandbox.write(path, { ...sandbox.readJson(path), toolsetDefaults });
  expect((await pi.command("/tbox sync")).text).toContain("Pins changed on disk. Turned off: lens");
  expect(sandbox.maskingEvents().at(-1)).toMatchObject({ event: "changed", id: "tbox.ext@lens", enabled: false });

  sandbox.write(path, "{ oops");
  expect((await pi.command("/tbox sync")).text).toContain("settings.json is not valid JSON");
  await pi.tree(start);
  expect((await pi.prompt())[0].tools.slice(4)).toEqual(["browse"]);
});

test("/tree wakes no tool that was awake only on the branch it leaves", async () => {
  const lazy = toolsExtension(
    ["loader", { name: "heavy", defaultActive: false }],
    `pi.registerCommand("load", { handler: async () => pi.setActiveTools([...pi.getActiveTools(), "heavy"]) });`,
  );
  const slow = toolsExtension([], `pi.on("session_tree", () => new Promise((done) => setImmediate(done)));`);
  const pi = await (await createSandbox({ extensions: { lazy }, extensionsBefore: { slow } })).rpc();
  const sent = async () => (await pi.prompt())[0].tools.slice(4);
  await sent();
  const asleep = await pi.leafId();
  await pi.command("/load");
  await pi.command("/tbox all off");
  await sent();
  const masked = await pi.leafId();

  await pi.tree(asleep);
  expect(await sent()).toEqual(["loader"]);
  await pi.tree(masked);
  await pi.command("/tbox all on");
  expect(await sent()).toEqual(["loader", "heavy"]);
});

test("a tool that --tools -name takes from a resumed session is no drift", async () => {
  const sandbox = await createSandbox({ extensions: { lens: toolsExtension(["zoom", "pan"]) } });
  await sandbox.print("hi");
  const { stdout } = await sandbox.print(["--continue", "--tools", "-pan", "/tbox sync"]);
  expect(stdout).toContain("Already in sync");
});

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
  expect((await pi.command("/tbox +lazy off")).text).toMatch(/Still reachable from scripts.*: scripted/);
  await pi.command("/load");
  expect((await pi.prompt())[0].tools).not.toContain("heavy");
  await pi.reload();
  await pi.command("/tbox +lazy on");
  expect((await pi.prompt())[0].tools.slice(-2)).toEqual(["loader", "heavy"]);
});

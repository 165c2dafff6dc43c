import { describe, expect, test } from "vitest";
import { createSandbox, maskingExtension, toolsExtension } from "../support/harness.ts";

const extensions = { "lens/index.ts": toolsExtension(["zoom"]), notes: toolsExtension(["note"]) };
const ownTools = async (pi) => (await pi.activeTools()).filter((name) => ["zoom", "note"].includes(name)).sort();
const pin = (id, enabled) => ({ toolsetDefaults: { [`toolset-state:${id}`]: { enabled } } });

describe("choices", () => {
  test("survive reload, fork, resume and /tree, before any prompt", async () => {
    const sandbox = await createSandbox({ extensions });
    const pi = await sandbox.rpc();
    await pi.prompt("one");
    const beforeOff = await pi.leafId();
    await pi.command("/tbox +LENS off");
    const justOff = await pi.leafId();
    await pi.reload();
    expect(await ownTools(pi)).toEqual(["note"]);
    await pi.prompt("two");
    const afterRequest = await pi.leafId();

    await pi.tree(beforeOff);
    expect(await ownTools(pi)).toEqual(["note", "zoom"]);
    await pi.tree(justOff);
    expect(await ownTools(pi)).toEqual(["note"]);
    await pi.tree(afterRequest);
    await pi.fork();
    expect(await ownTools(pi)).toEqual(["note"]);

    // The last request did not hold zoom, so only our own record can bring it back.
    await pi.command("/tbox +lens on");
    await pi.command("/tbox +notes off");
    const file = await pi.sessionFile();
    expect(pi.errors()).toEqual([]);
    await pi.close();
    const resumed = await sandbox.rpc(["--session", file]);
    expect(await ownTools(resumed)).toEqual(["zoom"]);
    await resumed.newSession();
    expect(await ownTools(resumed)).toEqual(["note", "zoom"]);
  });

  test("follow /tree to a point before the first request", async () => {
    const pi = await (await createSandbox({ extensions })).rpc();
    const start = await pi.leafId();
    await pi.command("/tbox all off");
    await pi.prompt();
    await pi.tree(start);
    expect(await ownTools(pi)).toEqual(["note", "zoom"]);
  });

  test.for([
    [true, ["zoom"]],
    [false, ["note"]],
  ])("a project's pins count only when it is trusted: %s", async ([trusted, expected]) => {
    const projectSettings = {
      toolsetDefaults: {
        ...pin("tbox.ext@lens", true).toolsetDefaults,
        ...pin("tbox.ext@notes", false).toolsetDefaults,
      },
    };
    const sandbox = await createSandbox({
      extensions,
      trusted,
      settings: pin("tbox.ext@lens", false),
      projectSettings,
    });
    expect(await ownTools(await sandbox.rpc())).toEqual(expected);
  });

  test("an extension that is moved or removed leaves no ghost and no error", async () => {
    const portal = maskingExtension({ version: 2, toolsets: [{ id: "portal.web", tools: ["browse"] }] });
    const sandbox = await createSandbox({ extensions: { ...extensions, portal } });
    const pi = await sandbox.rpc();
    await pi.command("/tbox all off");
    sandbox.removeExtension("portal");
    sandbox.removeExtension("notes");
    sandbox.addExtension("journal", extensions.notes);
    await pi.reload();

    const { toolsets, drift } = JSON.parse((await pi.command("/tbox list --json")).text);
    expect(toolsets.map(({ id, state }) => [id, state])).toEqual([
      ["tbox.ext@journal", "on"],
      ["tbox.ext@lens", "off"],
    ]);
    expect(drift).toEqual([]);
    expect((await pi.command("/tbox all on")).text).toMatch(/^Turned on: lens\n/);
    expect(pi.errors()).toEqual([]);
  });
});

describe("a subagent", () => {
  const env = { PI_TOOLMASKING_DEFER: "1" };

  test("masks nothing, writes nothing, says what it is and refuses changes", async () => {
    const pi = await (await createSandbox({ extensions, env, settings: pin("tbox.ext@lens", false) })).rpc();
    const { text, level } = await pi.command("/tbox all off");
    expect([level, text.split("\n").length]).toEqual(["error", 1]);
    expect(text).toContain("subagent");
    expect((await pi.command("/tbox list")).text).toContain("subagent");
    expect((await pi.prompt())[0].tools).toEqual(["read", "bash", "edit", "write", "zoom", "note"]);
    expect((await pi.entries()).filter(({ type }) => type === "custom")).toEqual([]);
    expect(await pi.waitForStatus("tbox")).toBe("○ tbox subagent");
  });

  test("follows the pins under the settings policy", async () => {
    const settings = { ...pin("tbox.ext@lens", false), piToolMasking: { childPolicy: "settings" } };
    const pi = await (await createSandbox({ extensions, env, settings })).rpc();
    expect(await ownTools(pi)).toEqual(["note"]);
    expect(await pi.evaluate(`"PI_TOOLMASKING_DEFER" in process.env`)).toBe(false);
  });

  test("is told so by its parent", async () => {
    const pi = await (await createSandbox()).rpc();
    expect(await pi.evaluate("process.env.PI_TOOLMASKING_DEFER === String(process.pid)")).toBe(true);
  });
});

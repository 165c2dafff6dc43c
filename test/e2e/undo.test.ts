import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { BUILT_INS, pinnedOff } from "../support/toolbox.ts";

const extensions = {
  lens: toolsExtension(["zoom", "pan"]),
  web: toolsExtension(["fetch"]),
  notes: toolsExtension(["jot"]),
};

test("undo goes back through every kind of change, also after a resume, and leaves files alone", async () => {
  const profiles = { lean: { toolsets: { "*": "auto" }, tools: { bash: "off" } } };
  const sandbox = await createSandbox({ extensions, settings: { ...pinnedOff("tbox.ext@notes"), tbox: { profiles } } });
  let pi = await sandbox.rpc();
  const state = async () => {
    const { toolsets, focus, profile } = JSON.parse((await pi.command("/tbox status --json")).text);
    const [{ tools }] = await pi.prompt();
    return [tools.toSorted(), toolsets.map(({ id, state }) => `${id} ${state}`), focus, profile];
  };
  const lines = [
    "+lens +web off",
    "+lens auto",
    "tool zoom on --always",
    "+notes on",
    "profile lean --default",
    "tool write off",
    "profile off",
    "focus +web",
    "focus off",
    "all off",
  ];
  const states = [];
  for (const line of lines) {
    states.push(await state());
    expect((await pi.command(`/tbox ${line}`)).level, line).not.toBe("error");
  }
  await pi.prompt();
  const settings = sandbox.read("../agent/settings.json");
  pi = await sandbox.rpc(["--session", await pi.sessionFile()]);
  for (const line of lines.toReversed()) {
    expect((await pi.command("/tbox undo")).text).toContain(`Took back /tbox ${line}.`);
    expect(await state(), line).toEqual(states.pop());
  }
  expect((await pi.command("/tbox undo")).text).toContain("no change of tools to take back");
  expect(sandbox.read("../agent/settings.json")).toBe(settings);
});

test("it says what it restored, passes over what changed nothing, and keeps to its branch", async () => {
  const pi = await (await createSandbox({ extensions })).rpc();
  await pi.prompt();
  await pi.command("/tbox +lens off");
  const fork = await pi.leafId();
  await pi.command("/tbox +web off");
  await pi.prompt();
  await pi.tree(fork);
  await pi.command("/tbox +lens off");
  expect((await pi.command("/tbox undo")).text).toMatch(/^Took back \/tbox \+lens off\.\nOn: lens\b/);
  expect((await pi.prompt())[0].tools.toSorted()).toEqual([...BUILT_INS, "fetch", "jot", "pan", "zoom"].sort());
});

test("commands are taken as people type them, and a group keeps its name", async () => {
  const sandbox = await createSandbox({ extensions });
  const pi = await sandbox.rpc();
  const said = async (line) => (await pi.command(`/tbox ${line}`)).text;
  expect(await said("Lens off")).toMatch(/^Turned off: lens\b/);
  await said("group web add +notes");
  expect(await said("web")).toBe(await said("group web"));
  await said("web off");
  expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, "fetch"]);
  expect(await said("lens")).toBe(await said("+lens"));
  expect(JSON.parse(await said("list lens --json")).toolsets.map(({ id }) => id)).toEqual(["tbox.ext@lens"]);
  expect(await said("+lens +nope on")).toContain("nope");
  expect(await pi.activeTools()).not.toContain("zoom");
  expect(await said("contxt")).toContain("Did you mean /tbox context?");
});

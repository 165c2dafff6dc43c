import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { extensions, extras, GLOBAL, PROJECT, pins, sent } from "../support/fixtures/groups.ts";
import { createSandbox } from "../support/harness.ts";

test("a project save pins everything, and restore and new sessions follow it", async () => {
  const settings = { toolsetDefaults: pins({ "tbox.ext@notes": false }) };
  const projectSettings = { mine: [1], toolsetDefaults: pins({ "tbox.mcp@absent": false }), tbox: { other: true } };
  const sandbox = await createSandbox({ extensions: extensions(), settings, projectSettings, trusted: true });
  const pi = await sandbox.rpc();
  const say = async (line) => (await pi.command(`/tbox ${line}`)).text;
  for (const line of ["+notes on", "+learn off", "+portal.web auto", "tool zoom off"]) await say(line);
  const saved = await sent(pi);

  expect(await say("defaults save")).toBe(
    `Saved the project defaults: 5 pins and 1 tool rule in ${join(sandbox.projectDir, PROJECT)}.`,
  );
  expect(sandbox.readJson(PROJECT)).toEqual({
    mine: [1],
    toolsetDefaults: pins({
      "tbox.mcp@absent": false,
      "portal.web": true,
      "portal.learn": false,
      "tbox.ext@lens": true,
      "tbox.ext@notes": true,
    }),
    tbox: { other: true, onDemand: ["toolset-state:portal.web"], toolRules: [{ pattern: "zoom", enabled: false }] },
  });
  expect(await say("defaults")).toMatch(
    /tbox.ext@notes +off +\[global\]\n.*notes +on +\[project\] \(overrides global\)/,
  );
  expect(await say("defaults show --global")).toContain('Unknown flag "--global"');
  expect(await say("defaults restore --global")).toContain('Unknown flag "--global"');

  for (const line of ["all on", "tool zoom on", "focus +learn"]) await say(line);
  expect(await say("defaults restore")).toContain("Focus is off");
  expect(await sent(pi)).toEqual(saved);
  expect(extras((await sandbox.print("hi")).requests[0])).toEqual(saved);

  expect(await say("defaults clear")).toContain("This session's tools stay as they are");
  expect(sandbox.readJson(PROJECT)).toEqual({ mine: [1], tbox: { other: true } });
  expect(await sent(pi)).toEqual(saved);
  expect(await say("defaults restore")).toMatch(/Turned off: notes/);
  expect(sandbox.maskingEvents()).toContainEqual(
    expect.objectContaining({ event: "changed", id: "tbox.ext@notes", enabled: false }),
  );
  expect(await sent(pi)).toEqual(["learn", "search", "zoom"]);
});

test("a global save keeps only what differs, also under focus", async () => {
  const settings = { toolsetDefaults: pins({ "tbox.ext@lens": false, "tbox.mcp@absent": false }) };
  const sandbox = await createSandbox({ extensions: extensions(), settings });
  const before = sandbox.readJson(GLOBAL);
  const pi = await sandbox.rpc();
  await pi.command("/tbox focus +lens");
  await pi.command("/tbox defaults save --global");
  expect(sandbox.readJson(GLOBAL)).toEqual({
    ...before,
    toolsetDefaults: pins({
      "tbox.mcp@absent": false,
      "portal.web": false,
      "portal.learn": false,
      "tbox.ext@notes": false,
    }),
  });
  await pi.command("/tbox focus off");
  expect(await sent(pi)).toEqual(["zoom"]);

  await pi.command("/tbox defaults clear --global");
  expect(sandbox.readJson(GLOBAL)).toEqual({ ...before, toolsetDefaults: undefined });
  expect((await pi.command("/tbox defaults clear")).text).toContain("There are no project defaults");
  expect(existsSync(join(sandbox.projectDir, ".pi"))).toBe(false);
});

test("a project's pins reach the global file only once they are cleared", async () => {
  const toolRules = [{ pattern: "jot", enabled: false }];
  const projectSettings = { toolsetDefaults: pins({ "tbox.ext@lens": false }), tbox: { toolRules } };
  const sandbox = await createSandbox({ extensions: extensions(), projectSettings, trusted: true });
  const before = sandbox.readJson(GLOBAL);
  const pi = await sandbox.rpc();
  await pi.command("/tbox +learn off");
  expect((await pi.command("/tbox defaults save --global")).text).toContain("project's own pins: lens");
  expect(sandbox.readJson(GLOBAL)).toEqual({ ...before, toolsetDefaults: pins({ "portal.learn": false }) });

  await pi.command("/tbox defaults clear");
  await pi.command("/tbox defaults save --global");
  const toolsetDefaults = pins({ "portal.learn": false, "tbox.ext@lens": false });
  expect(sandbox.readJson(GLOBAL)).toEqual({ ...before, toolsetDefaults, tbox: { toolRules } });
  expect(await sent(pi)).toEqual(["search"]);
});

test("a project save says when trust stands in its way", async () => {
  const sandbox = await createSandbox({ extensions: extensions() });
  expect((await sandbox.print(["/tbox all off", "/tbox defaults save"])).stdout).toContain("Pi will ask you to trust");
  const untrusted = await sandbox.print(["/tbox defaults", "hi"]);
  expect(untrusted.stdout).toContain("is ignored: the project is not trusted");
  expect(untrusted.requests[0].tools).toContain("zoom");
  expect(extras((await sandbox.print(["--approve", "hi"])).requests[0])).toEqual([]);

  sandbox.write("../agent/trust.json", { [sandbox.projectDir]: false });
  expect((await sandbox.print("/tbox defaults save")).stdout).toContain("not trusted, so Pi ignores these pins");
});

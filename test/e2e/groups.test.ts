import { expect, test } from "vitest";
import { extensions, GROUPS, sent } from "../support/fixtures/groups.ts";
import { createSandbox } from "../support/harness.ts";

test("groups are curated, described and switched", async () => {
  const other = { toolsets: ["tbox.mcp@jira", "tbox.ext@notes"], colour: "red" };
  const sandbox = await createSandbox({ extensions: extensions(), files: { [GROUPS]: { other, $schema: "x" } } });
  const pi = await sandbox.rpc();
  const say = async (line) => (await pi.command(`/tbox ${line}`)).text;

  expect(await say("group research add +learn +lens")).toBe(
    "Created the group research (3 toolsets).\nAdded: portal.learn, tbox.ext@lens\nAlso added (required): portal.web",
  );
  expect(await say("group research add +lens")).toBe("No change to the group research (3 toolsets).");
  expect(await say("group research add +notes +nope")).toContain('Unknown toolset "+nope"');
  await say("research off");
  expect(await sent(pi)).toEqual(["jot"]);
  await say("group research ON");
  expect(await sent(pi)).toEqual(["jot", "learn", "search", "zoom"]);
  expect(await say("other off")).toMatch(/Turned off: notes\nMissing here: tbox.mcp@jira/);
  await say("research auto");
  expect(await pi.entries("tbox-on-demand")).toHaveLength(1);

  expect(await say("group other")).toMatch(/tbox.ext@notes +off +1 tool.*\n.*tbox.mcp@jira +missing/);
  expect(await say("group list")).toMatch(
    /"\$schema" in .* is not a group[\s\S]*tbox.mcp@jira \(missing\)[\s\S]*research/,
  );
  expect(JSON.parse(await say("group list --json")).groups[0]).toMatchObject({
    name: "other",
    state: "off",
    toolsets: [{ id: "tbox.ext@notes" }],
    missing: ["tbox.mcp@jira"],
  });

  expect(await say("group research drop +portal.web")).toContain("Also dropped (they require it): portal.learn");
  expect(await say("group other drop +notes +lens")).toContain("Not in it: tbox.ext@lens\nMissing here, and kept");
  expect(sandbox.readJson(GROUPS)).toEqual({
    other: { toolsets: ["tbox.mcp@jira"], colour: "red" },
    $schema: "x",
    research: { toolsets: ["tbox.ext@lens"] },
  });
  expect(await say("other on")).toContain("No toolset of the group other is installed");
  await say("group other drop +tbox.mcp@jira");
  expect(await say("other on")).toContain("The group other is empty");
  expect(await say("group $schema add +lens")).toContain("is not a group");
  expect(await say("group research edit")).toMatch(/group research add .* group research drop/);
  expect(await say("group research remove")).toContain("It held tbox.ext@lens");
  expect(await say("group research remove")).toContain('Unknown group "research"');
  expect(Object.keys(sandbox.readJson(GROUPS))).toEqual(["other", "$schema"]);
});

test("odd names work, reserved ones are refused, and stored ones stay usable", async () => {
  const stored = { why: { toolsets: ["tbox.ext@lens"] }, list: { toolsets: ["tbox.ext@notes"] } };
  const sandbox = await createSandbox({ extensions: extensions(), files: { [GROUPS]: stored } });
  const pi = await sandbox.rpc();
  const say = async (line) => (await pi.command(`/tbox ${line}`)).text;

  const names = ["récherche", "constructor", "toString", "__proto__", "研究"];
  for (const name of names) {
    expect(await say(`${name} off`)).toContain("Unknown group");
    expect(await say(`group ${name} add +lens`)).toContain("Created");
    expect(await say(`${name.normalize("NFD")} off`)).toContain("Turned off: lens");
    await say("+lens on");
  }
  expect(Object.keys(sandbox.readJson(GROUPS))).toEqual(["why", "list", ...names]);
  await say("group __proto__ remove");
  expect(sandbox.read(GROUPS)).not.toContain("__proto__");

  const reserved = "status focus solo all group on off edit remove chars defaults release restore sync";
  for (const name of `${reserved} auto tool slim suggest help Why LIST`.split(" ")) {
    expect(await say(`group ${name} add +lens`), name).toContain("reserved");
  }
  expect(await say('group "two words" add +lens')).toContain("one word");
  expect(await say("sync on")).toBe('Unexpected "on". Usage: /tbox sync');

  await say("group why add +learn");
  await say("group why off");
  await say("group list off");
  expect(await sent(pi)).toEqual([]);
});

test("a command's word means the command, though a stored group has that name", async () => {
  const lens = { toolsets: ["tbox.ext@lens"] };
  const sandbox = await createSandbox({ extensions: extensions(), files: { [GROUPS]: { fold: lens, profile: lens } } });
  const pi = await sandbox.rpc();
  await pi.command("/tbox fold on");
  expect(sandbox.readJson("../agent/settings.json").tbox.fold).toBe(true);
  expect((await pi.command("/tbox profile off")).text).toContain("No profile is on");
  expect(await sent(pi)).toContain("zoom");
  await pi.command("/tbox group fold off");
  expect(await sent(pi)).not.toContain("zoom");
});

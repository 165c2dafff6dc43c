import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const OWN = ["read", "bash", "grep"];
const ALL = [...OWN, "web_search", "web_fetch", "lens"];

const probe =
  importing("flaggedChoice, readToolExclusions", "tool-flags.ts") +
  toolsExtension(ALL.slice(OWN.length), "Object.assign(globalThis, { flaggedChoice, readToolExclusions });");

const start = async (flags) => (await barePi({ extensions: { probe } })).rpc(flags.split(" "));

test("still needed: no API tells of --tools or --exclude-tools", async () => {
  const pi = await start("--tools read,ghost_in --exclude-tools ghost_out");

  // Every getter that Pi has, so that a new one counts too.
  const answers = await pi.evaluate(`Object.fromEntries([pi, ctx].flatMap((api) => Object.keys(api)
    .filter((key) => key.startsWith("get"))
    .map((key) => [key, [api[key](), api[key]("tools"), api[key]("exclude-tools")]])))`);

  expect(answers.getActiveTools[0]).toEqual(["read"]);
  expect(JSON.stringify(answers)).not.toContain("ghost_");
});

test.for([
  ["--tools grep,lens,web_* --exclude-tools *_fetch", ["read", "bash", "web_fetch"]],
  ["--tools +grep,-bash", []],
  ["--no-builtin-tools", []],
  ["--no-tools", ALL],
])("still works: we read `%s` as Pi does", async ([flags, excluded]) => {
  const pi = await start(flags);
  const atStart = await pi.activeTools();
  await pi.setActiveTools(ALL);
  const possible = await pi.activeTools();

  expect(ALL.filter((name) => !possible.includes(name))).toEqual(excluded);
  expect(await pi.evaluate(`${JSON.stringify(ALL)}.filter(readToolExclusions())`)).toEqual(excluded);
  for (const name of OWN.filter((name) => possible.includes(name))) {
    const isBase = name !== "grep";
    expect(await pi.evaluate(`flaggedChoice("${name}", ${isBase}) ?? ${isBase}`), name).toBe(atStart.includes(name));
  }
});

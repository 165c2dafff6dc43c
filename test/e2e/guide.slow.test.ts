import { readFileSync } from "node:fs";
import { parseArgsStringToArgv } from "string-argv";
import { expect, test } from "vitest";
import { DEMO } from "../../scripts/demo/run.ts";
import { standIn } from "../../scripts/demo/stand-in.ts";
import { createSandbox } from "../support/harness.ts";
import { BUILT_INS, resultOf } from "../support/toolbox.ts";

const linesIn = (text) =>
  [...text.matchAll(/^```(?:sh)?\n(.*?)^```$/gms)].flatMap(([, block]) => block.trim().split("\n"));
const sections = readFileSync("docs/guide.md", "utf8").split(/^## /m).slice(1);
const tasks = new Map(sections.map((section) => [section.split("\n")[0], linesIn(section)]));
const typedInReadme = linesIn(readFileSync("README.md", "utf8")).filter((line) => line.startsWith("/"));

const firstTools = async (sandbox, ...args) => (await sandbox.print([...args, "hi"])).requests[0].tools.toSorted();
const LEAN = [...BUILT_INS, "tbox_recall", "toolbox"].sort();

/** What each task promises, once its lines have run. */
const OUTCOMES = {
  "See where my money went": async ({ said }) =>
    expect(said).toEqual([
      expect.stringMatching(/Last 30 days, all projects · 1 session, 1 request/),
      expect.stringMatching(/Last 7 days, this project · 1 session, 1 request/),
    ]),
  "Cut my bill": async ({ sandbox }) => expect(await firstTools(sandbox)).toEqual(LEAN),
  "Fit a small model": async ({ sandbox }) => {
    const settings = sandbox.readJson("../agent/settings.json");
    Object.assign(settings.tbox.profiles.small, { models: ["local/*"], fold: true });
    sandbox.write("../agent/settings.json", settings);
    expect(await firstTools(sandbox)).toEqual(LEAN);
    expect(sandbox.model.last.raw).toContain("lens_outline");
  },
  "Review without write access": async ({ sandbox, pi }) => {
    for (const { tools } of [sandbox.model.last, ...(await pi.prompt())]) {
      expect(tools).toEqual(expect.arrayContaining(["read", "lens_outline"]));
      expect(tools.filter((name) => /bash|edit|write|rename/.test(name))).toEqual([]);
    }
  },
  "Share a set-up with a team": async ({ sandbox }) => {
    const colleague = await newUser({ ".pi/settings.json": sandbox.read(".pi/settings.json") });
    const tools = await firstTools(colleague, "--approve");
    expect(tools).toEqual(expect.arrayContaining(["tbox_recall", "mcp__memory__read_graph"]));
    expect(tools.filter((name) => name.includes("delete"))).toEqual([]);
  },
  "Turn a command into a tool": async ({ sandbox, pi }) => {
    sandbox.model.fallback = standIn;
    const requests = await pi.prompt("use outline README.md");
    expect(requests.slice(1).map(resultOf)).toEqual([expect.stringMatching(/completed.*README.md/is)]);
  },
  "Find out what went wrong": async ({ said }) =>
    expect(said).toEqual([expect.stringContaining("bash (failed)"), expect.stringContaining("/tbox tool bash on")]),
};

/** The sample tools of `npm start`, with nothing chosen. */
const newUser = (files) => createSandbox({ extensions: DEMO.extensions, mcp: DEMO.mcp, files });

async function follow(lines, { before = async () => {}, isPlain = false } = {}) {
  const sandbox = await (isPlain ? createSandbox() : newUser());
  const pi = await sandbox.rpc();
  for (const tool of isPlain ? [] : ["mcp__filesystem__read_file", "mcp__memory__read_graph"])
    await pi.waitForTool(tool);
  await before(sandbox, pi);
  const said = [];
  for (const line of lines) {
    if (line.startsWith("pi ")) expect((await sandbox.run(parseArgsStringToArgv(line).slice(1))).code, line).toBe(0);
    else {
      const { text, level } = await pi.command(line.split(/ {2,}/)[0]);
      expect(level, `${line}: ${text}`).toBe("info");
      said.push(text);
    }
  }
  return { sandbox, pi, said };
}

const BEFORE = {
  "See where my money went": (_sandbox, pi) => pi.prompt(),
  async "Find out what went wrong"(sandbox, pi) {
    await pi.command("/tbox tool bash off");
    sandbox.model.reply({ tool: "bash" });
    await pi.prompt();
  },
};

test.for([...tasks])("the guide's commands do what it says: %s", async ([task, lines]) => {
  await OUTCOMES[task](await follow(lines, { before: BEFORE[task] }));
});

test("every command of the guide works on Pi with nothing else installed", async () => {
  expect([...tasks.keys()]).toEqual(Object.keys(OUTCOMES));
  await follow([...tasks.values()].flat(), { isPlain: true });
});

test("the README's commands report, switch folding on, and take that back", async () => {
  const { sandbox, said } = await follow(typedInReadme, { isPlain: true });
  expect(said).toEqual(
    ["Last 7 days", "Folding is on", "Folding is on", "Folding is off"].map((text) => expect.stringContaining(text)),
  );
  expect(await firstTools(sandbox)).toEqual(BUILT_INS.toSorted());
});

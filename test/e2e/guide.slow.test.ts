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
  "Cut my bill": async ({ sandbox }) => expect(await firstTools(sandbox)).toEqual(LEAN),
  "Fit a small model": async ({ sandbox }) => {
    const settings = sandbox.readJson("../agent/settings.json");
    Object.assign(settings.tbox.profiles.small, { fold: true, models: ["local/*"] });
    sandbox.write("../agent/settings.json", settings);
    expect(await firstTools(sandbox)).toEqual(LEAN);
    expect([/read_file/.test(sandbox.model.last.raw), /lens_outline/.test(sandbox.model.last.raw)]).toEqual([
      true,
      false,
    ]);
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
    expect(tools.filter((name) => /lens_|__write_|__read_file/.test(name))).toEqual(["mcp__filesystem__read_file"]);
  },
  "Turn a command into a tool": async ({ sandbox, pi }) => {
    sandbox.model.fallback = standIn;
    const requests = await pi.prompt("use outline README.md");
    expect(requests.slice(1).map(resultOf)).toEqual([expect.stringMatching(/completed.*README.md/is)]);
  },
  "Find out what went wrong": async ({ said, pi }) => {
    expect(said).toEqual([
      expect.stringContaining("lens_rename (failed)"),
      expect.stringContaining("/tbox +lens on"),
      expect.stringContaining("Took back /tbox +lens off"),
    ]);
    expect((await pi.prompt())[0].tools).toContain("lens_rename");
  },
};

/** The sample tools of `npm start`, with nothing chosen. */
const newUser = (files) => createSandbox({ extensions: DEMO.extensions, mcp: DEMO.mcp, files });

async function follow(lines, before = async () => {}) {
  const sandbox = await newUser();
  const pi = await sandbox.rpc();
  await pi.waitForTool("mcp__filesystem__read_file");
  await pi.waitForTool("mcp__memory__read_graph");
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

async function goWrong(sandbox, pi) {
  await pi.command("/tbox +lens off");
  sandbox.model.reply({ tool: "lens_rename" });
  await pi.prompt();
}

test.for([...tasks])("the guide's commands do what it says: %s", async ([task, lines]) => {
  await OUTCOMES[task](await follow(lines, task.includes("wrong") ? goWrong : undefined));
});

test("the README's three commands put the tools on demand and fold, for good", async () => {
  expect([typedInReadme.length, tasks.size]).toEqual([3, 6]);
  await OUTCOMES["Cut my bill"](await follow(typedInReadme));
});

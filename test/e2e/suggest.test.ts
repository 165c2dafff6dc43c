import { readFileSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { SAMPLE_SKILLS, skillFiles } from "../support/fixtures/skills.ts";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension, until } from "../support/harness.ts";
import { BUILT_INS } from "../support/toolbox.ts";

async function projectWithHistory() {
  const sandbox = await createSandbox({
    mcp: { wiki: fixtureServer("wiki", [{ name: "find", description: "Finds a page. ".repeat(90) }, "edit_page"]) },
    extensions: {
      kit: toolsExtension(["used", { name: "spare", description: "Never needed. ".repeat(20) }]),
      portal: maskingExtension({
        version: 2,
        toolsets: [
          { id: "web", tools: ["browse"] },
          { id: "learn", tools: ["note"], requires: ["web"] },
        ],
      }),
    },
  });
  const pi = await sandbox.rpc();
  const addSessions = async (count) => {
    for (let done = 0; done < count; done++) {
      await pi.newSession();
      await pi.waitForTool("mcp__wiki__find");
      sandbox.model.reply([{ tool: "used" }, { tool: "note" }], "done");
      await pi.prompt();
    }
  };
  return { sandbox, pi, addSessions };
}

test("suggest waits for five sessions, then reports without changing anything", async () => {
  const { sandbox, pi, addSessions } = await projectWithHistory();
  expect((await pi.command("/tbox suggest")).text).toContain("Cannot tell yet: this project has 0 sessions");
  await addSessions(4);
  expect(JSON.parse((await pi.command("/tbox suggest --json")).text)).toMatchObject({ enough: false, suggestions: [] });
  await addSessions(1);
  const file = await pi.sessionFile();
  sandbox.write(join(dirname(file), "broken.jsonl"), "not a session\n");
  const before = readFileSync(file, "utf8");

  const { text } = await pi.command("/tbox suggest");
  expect(text).toMatch(/\+wiki +[\d,]+ +sent in 5 sessions, never called/);
  expect(text).toMatch(/\+web +\d+ +required by learn/);
  expect(text).toContain("Skipped 1 damaged file: broken.jsonl");
  expect(pi.statuses("tbox-suggest").slice(-2)).toEqual(["Reading sessions: 100%", undefined]);

  const { stdout, code } = await sandbox.print(["--no-session", "/tbox suggest --json"]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    sessions: 5,
    damaged: 1,
    suggestions: [
      { id: "tbox.mcp@wiki", kind: "toolset" },
      { id: "spare", kind: "tool" },
    ],
  });
  expect(readFileSync(file, "utf8")).toBe(before);
});

test("in the terminal, ticked cuts leave the request in one change, and a long reading can be cancelled", async () => {
  const { sandbox, pi: recorder, addSessions } = await projectWithHistory();
  await addSessions(5);
  const file = await recorder.sessionFile();
  await recorder.close();

  const pi = await sandbox.terminal({ cols: 80, rows: 30, args: ["--session", file] });
  pi.submit("/tbox suggest");
  await pi.waitFor(/\[ {4}\] +\+wiki/);
  pi.press("tab", "down", "enter");
  await pi.waitFor("2 ticked");
  pi.press("ctrl+s");
  await pi.waitFor("This lasts for this session");
  sandbox.model.reply("All trimmed");
  pi.submit("hi");
  await pi.waitFor("All trimmed");
  expect(sandbox.model.last.tools.toSorted()).toEqual([...BUILT_INS, "used", "browse", "note", "toolbox"].toSorted());
  expect(sandbox.model.last.declarations.find(({ name }) => name === "toolbox").description).toContain("wiki");
  expect(readFileSync(file, "utf8").match(/"tbox-change"/g)).toHaveLength(1);

  // Sparse, so it takes no disk space.
  truncateSync(sandbox.write(join(dirname(file), "endless.jsonl"), readFileSync(file, "utf8")), 50 * 2 ** 30);
  pi.submit("/tbox suggest");
  await pi.waitFor("of 6 files");
  pi.press("escape");
  await pi.waitFor("Cancelled. Nothing was changed.");
});

test("suggest offers the skills that were never read or invoked, and cuts them", async () => {
  const sandbox = await createSandbox({ files: skillFiles(SAMPLE_SKILLS) });
  const pi = await sandbox.rpc();
  sandbox.model.reply({ tool: "read", args: { path: "../agent/skills/pdf/SKILL.md" } }, "done");
  for (const prompt of ["Fill in the form", "/skill:spreadsheets", "3", "4", "5"]) {
    await pi.prompt(prompt);
    await pi.newSession();
  }
  const { suggestions } = JSON.parse((await pi.command("/tbox suggest --json")).text);
  const unused = ["browser-tests", "db-migrations", "incident-review", "release-notes"];
  expect(suggestions.map(({ id }) => id).sort()).toEqual(unused.map((name) => `skill:${name}`));
  expect(suggestions[0]).toMatchObject({ kind: "skill", sessions: 5, calls: 0, onDemand: true });

  const terminal = await sandbox.terminal();
  terminal.submit("/tbox suggest");
  await terminal.waitFor("sent in 5 sessions, never used");
  terminal.press("tab", "down", "enter", "ctrl+s");
  const [onDemand, off, kept] = suggestions.map(({ id }) => id.slice("skill:".length));
  await terminal.waitFor(`Skills now on demand: ${onDemand}`);
  const seen = sandbox.model.requests.length;
  terminal.submit("hi");
  const { raw } = await until(
    () => sandbox.model.requests[seen],
    () => "a request",
  );
  expect([raw.includes(onDemand), raw.includes(SAMPLE_SKILLS[onDemand]), raw.includes(off)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(raw).toContain(SAMPLE_SKILLS[kept]);
});

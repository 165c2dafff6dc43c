import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/policy/limits.ts";
import { GLOBAL, GROUPS, PROJECT, pins } from "../support/fixtures/groups.ts";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";

const extensions = { lens: toolsExtension(["zoom"]) };
const lensOff = { toolsetDefaults: pins({ "tbox.ext@lens": false }) };
const json = async (pi, line) => JSON.parse((await pi.command(`/tbox ${line} --json`)).text);

test("a Windows-1252 byte costs no pin and no server, and such a file is never rewritten", async () => {
  const mcp = { slow: fixtureServer("slow", ["nap"], { held: true }) };
  const sandbox = await createSandbox({ extensions, settings: lensOff, mcp });
  const [settings] = ["settings.json", "mcp.json"].map((file) => {
    const path = join(sandbox.agentDir, file);
    writeFileSync(path, JSON.stringify({ ...sandbox.readJson(path), note: "café" }), "latin1");
    return path;
  });
  const before = readFileSync(settings);
  const pi = await sandbox.rpc();
  expect(await pi.activeTools()).not.toContain("zoom");
  await pi.command("/tbox all off");
  sandbox.release("slow");
  await pi.waitForTool("mcp__slow__nap");
  expect((await pi.prompt())[0].tools).toEqual(["read", "bash", "edit", "write"]);
  expect((await pi.command("/tbox defaults save --global")).text).toContain("Save it as UTF-8");
  expect(readFileSync(settings)).toEqual(before);
});

test("each value that cannot be used is named with its file and key: at the start, in status and in why", async () => {
  const sandbox = await createSandbox({
    extensions,
    trusted: true,
    settings: {
      toolsetDefaults: { "toolset-state:a": { enabled: "false" }, "tbox.ext@lens": { enabled: false } },
      tbox: { toolRules: { pattern: "zoom", enabled: false } },
    },
    projectSettings: { tbox: { toolDiscipline: "on" } },
    files: { "../agent/mcp.json": { padding: "x".repeat(LIMITS.fileBytes) } },
  });
  const [global, project] = [GLOBAL, PROJECT].map((path) => join(sandbox.projectDir, path));
  const named = [
    `Cannot read ${sandbox.agentDir}/mcp.json: it is over the limit of 8 MiB`,
    `toolsetDefaults["toolset-state:a"].enabled in ${global} must be true or false`,
    `tbox.toolRules in ${global} must be a list`,
    `tbox.toolDiscipline in ${project} must be true or false`,
    `toolsetDefaults["tbox.ext@lens"] in ${global} is ignored: its key must be "toolset-state:tbox.ext@lens"`,
  ].map((start) => expect.stringContaining(start));

  const { stdout, stderr, code } = await sandbox.print(["one", "two"]);
  expect([stdout, code, stderr.trim().split("\n")]).toEqual(["ok\n", 0, named]);

  const pi = await sandbox.rpc();
  await pi.prompt();
  await pi.newSession();
  expect(pi.notices().flatMap(({ text }) => (text.includes("toolRules") ? text.split("\n") : []))).toEqual(named);
  expect((await json(pi, "why zoom")).warnings).toEqual(named);
  expect((await pi.command("/tbox why +lens")).text).toContain("tbox.toolRules in");
  sandbox.write(GROUPS, { bad: ["a"], mixed: { toolsets: ["a", 1] } });
  expect((await json(pi, "status")).warnings).toEqual([
    ...named,
    expect.stringMatching(/"bad" in .*groups.json/),
    expect.stringMatching(/mixed.toolsets in .*groups.json/),
  ]);
});

test("a settings file that turns corrupt keeps its pins through /new, a fork and /reload", async () => {
  const sandbox = await createSandbox({ extensions, projectSettings: lensOff, trusted: true });
  const pi = await sandbox.rpc();
  await pi.prompt();
  sandbox.write(PROJECT, "{");
  for (const step of ["newSession", "fork", "reload"]) {
    await pi[step]();
    expect((await pi.prompt())[0].tools, step).not.toContain("zoom");
  }
  expect(pi.notices()[0].text).toContain(".pi/settings.json is not valid JSON");
  sandbox.write(PROJECT, {});
  await pi.newSession();
  expect((await pi.prompt())[0].tools).toContain("zoom");
});

test("the terminal shows the warning after a reload, which redraws the conversation", async () => {
  const sandbox = await createSandbox();
  const pi = await sandbox.terminal({ cols: 160 });
  sandbox.write(GLOBAL, { ...sandbox.readJson(GLOBAL), tbox: { slim: "true" } });
  pi.submit("/reload");
  expect(await pi.waitFor("Reloaded")).toContain("tbox.slim in");
});

test("why names the project's pin and rule that want trust", async () => {
  const projectSettings = { ...lensOff, tbox: { toolRules: [{ pattern: "z*", enabled: false }] } };
  const sandbox = await createSandbox({ extensions, projectSettings });
  const { stdout, stderr, requests } = await sandbox.print(["/tbox why zoom", "hi"]);
  expect(requests[0].tools).toContain("zoom");
  expect(stdout).toMatch(/Untrusted +a project pin sets it off, in .*\n +the project tool rule "z\*" sets it off/);
  expect(stderr).toMatch(/^toolsetDefaults, tbox in .*\.pi\/settings.json .*not trusted.*--approve/);
});

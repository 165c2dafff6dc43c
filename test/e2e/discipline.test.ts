import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { BUILT_INS } from "../support/toolbox.ts";

const BASH_RULE = "Use bash for file operations";
const ON = { tbox: { toolDiscipline: true } };

const sectionOf = ({ system }) => /<tool_discipline>\n(.*?)\n<\/tool_discipline>/s.exec(system)?.[1];
const namedIn = (request) => [...sectionOf(request).matchAll(/`(\w+)`/g)].map(([, name]) => name);

/** A sandbox whose PATH holds stand-ins for these programs, and nothing else. */
async function withPrograms(programs, options) {
  const sandbox = await createSandbox(options);
  const install = (name) => chmodSync(sandbox.write(`../bin/${name}`, "#!/bin/sh\n"), 0o755);
  programs.forEach(install);
  return { sandbox, install, run: { env: { PATH: join(sandbox.root, "bin") } } };
}

test("on activates the tools and adds a stable section; off undoes just that, after a reload or a resume too", async () => {
  const { sandbox, run } = await withPrograms(["rg", "fdfind"], { settings: { defaultTools: ["+ls"] } });
  const settings = sandbox.readJson("../agent/settings.json");
  const pi = await sandbox.rpc([], run);
  const [before] = await pi.prompt();
  const start = await pi.leafId();
  expect((await pi.command("/tool-discipline")).text).toMatch(/off.*grep +registered, inactive.*is not in the prompt/s);

  expect((await pi.command("/tool-discipline on")).text).toMatch(/^Search discipline is on\. Activated grep, find\.\n/);
  expect(sandbox.readJson("../agent/settings.json")).toEqual({ ...settings, ...ON });
  const [[first], [second]] = [await pi.prompt(), await pi.prompt()];
  expect(first.tools).toEqual([...BUILT_INS, "ls", "grep", "find"]);
  expect(namedIn(first)).toEqual(["grep", "find", "ls", "read", "bash"]);
  expect(second.system).toBe(first.system);
  expect((await pi.command("/tool-discipline")).text).toMatch(/grep +active.*section is in the prompt\./s);
  await pi.tree(start);
  expect((await pi.prompt())[0].tools).toEqual(first.tools);

  await pi.reload();
  expect((await pi.command("/tool-discipline off")).text).toMatch(
    /^Search discipline is off\. Deactivated grep, find\.\n/,
  );
  expect(sandbox.readJson("../agent/settings.json")).toEqual(settings);
  expect(await pi.activeTools()).not.toContain("grep");

  // The session's last request still had the tools.
  const file = await pi.sessionFile();
  await pi.close();
  const [resumed] = (await sandbox.print(["--session", file, "hi"], run)).requests;
  expect(resumed).toMatchObject({ tools: before.tools, system: before.system });
});

test("the rules follow what is declared, and a tool with no program is left out and reported", async () => {
  const planMode = `pi.on("before_agent_start", ({ prompt }) => {
    if (prompt === "plan") pi.setActiveTools(pi.getActiveTools().filter((name) => !["bash", "ls"].includes(name)));
  });`;
  const extensions = { fff: toolsExtension(["ffgrep", "fffind"]), plan: toolsExtension([], planMode) };
  const { sandbox, run, install } = await withPrograms(["rg"], { settings: ON, extensions });
  const pi = await sandbox.rpc([], run);
  expect(pi.notices()).toEqual([{ level: "warning", text: expect.stringContaining("leaves out find: needs fd") }]);
  const [first] = await pi.prompt();
  expect(first.tools).toEqual([...BUILT_INS, "ffgrep", "fffind", "grep", "ls"]);
  expect(first.system).not.toContain(BASH_RULE);
  expect(namedIn(first)).toEqual(["ffgrep", "fffind", "ls", "read", "bash"]);

  await pi.command("/tbox +fff off");
  expect(namedIn((await pi.prompt())[0])).toEqual(["grep", "ls", "read", "bash"]);
  const { tools } = JSON.parse((await pi.command("/tool-discipline --json")).text);
  expect(tools[1]).toEqual({ name: "find", registered: true, active: false, note: expect.stringContaining("fd") });
  expect(tools[3]).toEqual({ name: "ffgrep", registered: true, active: false, note: "switched off in /tbox" });

  install("fd");
  expect(namedIn((await pi.prompt("plan"))[0])).toEqual(["grep", "find", "read"]);
  expect((await pi.prompt())[0].tools).not.toContain("ls");
  expect(pi.errors()).toEqual([]);
});

test("Pi's flags are respected", async () => {
  const { sandbox, run } = await withPrograms(["rg", "fd"], { settings: ON });
  const listed = await sandbox.print(["--tools", "bash,grep", "hi", "/tool-discipline off", "hi"], run);
  expect(listed.requests.map(({ tools }) => tools.join())).toEqual(["bash,grep", "bash,grep"]);
  expect(namedIn(listed.requests[0])).toEqual(["grep", "bash"]);
  expect(sectionOf(listed.requests[1])).toBeUndefined();

  const edited = await sandbox.print(["--tools", "-grep", "hi", "/tool-discipline on", "hi"], run);
  expect(edited.stdout).toContain("Activated find, ls.\nLeft out grep: kept out by Pi's --tools");
  expect(edited.requests.map(({ system }) => system.includes(BASH_RULE))).toEqual([true, false]);
  expect((await sandbox.print(["--no-builtin-tools", "hi"], run)).requests[0].tools).toEqual([]);
});

test.for([false, true])("Pi's bash rule goes where its search tools cannot come; appended: %s", async (appends) => {
  const model = { api: "anthropic-messages", compat: { supportsMidConvoSystemMessages: appends } };
  const { sandbox, run } = await withPrograms([], { model, extensions: { fff: toolsExtension(["ffgrep", "fffind"]) } });
  const pi = await sandbox.rpc(["--exclude-tools", "ls"], run);
  const lastRules = ({ raw }) => {
    const { system, messages } = JSON.parse(raw);
    return JSON.stringify([system, messages])
      .match(/<rules>.*?<\/rules>/g)
      .at(-1);
  };
  const [before] = await pi.prompt();
  expect(lastRules(before)).toContain(BASH_RULE);

  await pi.command("/tool-discipline on");
  const [during] = await pi.prompt();
  expect(lastRules(during)).not.toContain(BASH_RULE);
  expect(during.raw).toContain("not which");
  // What a provider has cached stays.
  expect(during.raw.includes(BASH_RULE)).toBe(appends);
  expect(JSON.parse((await pi.command("/tool-discipline --json")).text).bashRule).toBe(false);

  await pi.command("/tool-discipline off");
  expect(lastRules((await pi.prompt())[0])).toBe(lastRules(before));
});

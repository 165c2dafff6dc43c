import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, maskingExtension, toolsExtension } from "../support/harness.ts";

const HOSTILE = "before\x1b]0;PWNED\x07\x1b[2J\b\u202e after\n```\n# not a heading";
const NOTE = `Don't  use "--force" or --help, it's help enough`;
const bash = (command) => ({ tool: "bash", args: { command } });
const mode = (path) => statSync(path).mode & 0o777;

function openSandbox() {
  return createSandbox({
    settings: { defaultTools: ["read", "bash", "edit", "write", "codemode"] },
    extensions: {
      web: toolsExtension([{ name: "search", result: HOSTILE }]),
      portal: maskingExtension({ version: 2, toolsets: [{ id: "portal.learn", tools: ["note"] }] }),
    },
    files: { "main.rs": `fn main() {}\n${Array.from({ length: 80 }, (_, at) => `// row ${at + 1}.\n`).join("")}` },
  });
}

test("a session with branches, compaction and parallel calls reads the same live and resumed", async () => {
  const sandbox = await openSandbox();
  const pi = await sandbox.rpc();
  const found = async (query = "") => JSON.parse((await pi.command(`/blackbox text --json ${query}`)).text).records;
  const script = 'await tools.search({ input: "ink" }); await tools.read({ path: "absent" }).catch(() => {});';
  sandbox.model.reply(
    [bash("sleep 0.2; echo slow"), bash("echo quick; exit 3; npm test"), { tool: "search", args: { input: "pi" } }],
    [
      { tool: "write", args: { path: "a.txt", content: "PAYLOAD" } },
      { tool: "edit", args: { path: "a.txt", edits: [{ newText: "PAYLOAD" }] } },
    ],
    { tool: "codemode", args: { code: script } },
    "All done",
  );
  await pi.prompt("Fix the build");
  await pi.command(`/blackbox mark ${NOTE}`);
  const fork = await pi.leafId();
  sandbox.model.reply("A dead end", "Tried something");
  await pi.prompt("Abandoned idea");
  await pi.command("/blackbox mark Abandoned note");
  await pi.tree(fork, { summarize: true });
  await pi.command("/mask-v2 off portal.learn");
  await pi.command("/tbox +web off");
  await pi.send({ type: "bash", command: "exit 4" });
  sandbox.model.reply({ status: 400, message: "Out of credit" });
  const [request] = await pi.prompt("Go on");
  await pi.compact();

  const records = await found();
  expect(records.map(({ kind, title, status }) => [kind, title, status].filter(Boolean))).toEqual([
    ["model", expect.any(String)],
    ["prompt", "Fix the build"],
    ["command", "sleep 0.2; echo slow", "completed"],
    ["test", "echo quick; exit 3; npm test", "failed"],
    ["tool", "search pi", "completed"],
    ["edit", "write a.txt", "completed"],
    ["edit", "edit a.txt", "failed"],
    ["tool", "codemode search, read", "completed"],
    ["assistant", "All done"],
    ["decision", NOTE.replace("  ", " ")],
    ["branch", expect.stringContaining("Tried something")],
    ["toolset", "Another extension → portal.learn off"],
    ["toolset", "/tbox +web off → web off"],
    ["command", "$ exit 4", "failed"],
    ["prompt", "Go on"],
    ["error", expect.stringContaining("Out of credit"), "failed"],
    ["compaction", expect.stringContaining("Compacted")],
  ]);
  expect(records[2].sections[1].text).toBe("slow");
  expect(records[7].calls).toEqual([
    { tool: "search", status: "completed", durationMs: expect.any(Number) },
    { tool: "read", status: "failed", durationMs: expect.any(Number) },
  ]);
  expect(JSON.stringify(records)).not.toContain("PAYLOAD");
  expect(await pi.entries("session-blackbox.marker.v1")).toMatchObject([{ data: { text: NOTE } }]);
  expect(request.raw).not.toContain("help enough");
  expect(await found("toolset:web")).toEqual([records[4], records[7], records[12]]);
  expect((await found("status:failed")).map(({ exitCode }) => exitCode)).toEqual([3, undefined, 4, undefined]);

  const { text } = await pi.command("/blackbox kind:test");
  expect(text).toMatch(
    /^Blackbox · 1 of 17 records for "kind:test"\n.* ! test {2}echo quick; exit 3; npm test \(exit 3\)$/,
  );
  const session = ["--session", await pi.sessionFile()];
  await pi.close();
  expect(await sandbox.print([...session, "/blackbox kind:test"])).toMatchObject({ stdout: `${text}\n`, requests: [] });
  expect(await sandbox.print([...session, "/blackbox export out.md"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no dialogs"),
  });
});

test("a marker is written while the agent works, and a view waits for it to finish", async () => {
  const sandbox = await createSandbox();
  const pi = await sandbox.rpc();
  const answer = Promise.withResolvers();
  sandbox.model.reply(() => answer.promise);
  const run = pi.prompt("Think");
  await sandbox.waitForRequest(1);
  const view = pi.command("/blackbox text");
  expect((await pi.command("/blackbox mark Meanwhile")).text).toBe('Marked the decision "Meanwhile".');
  answer.resolve("Late answer");
  await run;
  expect((await view).text).toMatch(/decision +Meanwhile\n.*assistant +Late answer/);
});

test("an export is chosen, confirmed, private, and never overwrites", async () => {
  const sandbox = await openSandbox();
  const pi = await sandbox.rpc();
  sandbox.model.reply({ tool: "search" });
  await pi.prompt("Look it up");
  const option = (index) => (dialog) => dialog.options[index];
  const run = (path, ...answers) => {
    pi.answer(...answers);
    return pi.command(`/blackbox export ${path}`);
  };
  const folder = join(sandbox.agentDir, "exports", "blackbox");

  for (const answers of [[], [option(0), false], [option(1), " "], [option(2)]]) {
    expect((await run("", ...answers)).text).toBe("Export cancelled. Nothing was written.");
  }
  expect(existsSync(join(sandbox.agentDir, "exports"))).toBe(false);

  await run("", option(0), true);
  const [name] = readdirSync(folder);
  const file = join(folder, name);
  expect(name).toMatch(new RegExp(`^\\d{4}-[\\dT-]+Z_${await pi.evaluate("ctx.sessionManager.getSessionId()")}\\.md$`));
  expect(pi.dialogs.at(-1).message).toContain(file);
  expect([mode(file), mode(folder), mode(join(folder, ".."))]).toEqual([0o600, 0o700, 0o700]);
  expect(sandbox.read(file)).toContain("\n````text\nbefore after\n```\n# not a heading\n````\n");

  const documents = join(sandbox.home, "My Documents");
  mkdirSync(documents);
  await run("", option(1), "~/My Documents", true);
  await run("", option(2), "'~/My Documents/it's mine.md'", true);
  expect(readdirSync(documents)).toEqual([expect.stringMatching(/Z_.*\.md$/), "it's mine.md"]);
  expect((await run('"./my session.md"', true)).text).toBe(`Exported 4 records to ${sandbox.projectDir}/my session.md`);

  symlinkSync("target.md", join(sandbox.projectDir, "link.md"));
  const appears = () => Boolean(sandbox.write("late.md", "theirs"));
  for (const [reply, cause] of [
    [await run("main.rs"), "already exists"],
    [await run("link.md"), "already exists"],
    [await run("late.md", appears), "already exists"],
    [await run("absent/a.md"), "There is no folder"],
    [await run("", option(1), "absent"), "There is no folder"],
  ]) {
    expect(reply).toMatchObject({ level: "error", text: expect.stringContaining(cause) });
  }
  expect(sandbox.read("late.md")).toBe("theirs");
  expect(readdirSync(sandbox.projectDir).sort()).toEqual(["late.md", "link.md", "main.rs", "my session.md"]);
});

test.for(["fullscreen", "regular"] as const)("the browser in the %s interface", async (tuiMode) => {
  const sandbox = await openSandbox();
  const writer = await sandbox.rpc();
  sandbox.model.reply([bash("false"), { tool: "read", args: { path: "main.rs" } }], "Transcript text");
  await writer.prompt("Read it");
  const args = ["--session", await writer.sessionFile()];
  await writer.close();
  const pi = await sandbox.terminal({ mode: tuiMode, cols: 80, rows: 24, args });
  await pi.waitFor("Transcript text");

  pi.submit("/blackbox tool:*");
  expect(await pi.waitFor("2 of 5 records")).not.toContain("Transcript text");
  expect([pi.lines()[0], pi.lines()[23]]).toEqual([
    expect.stringContaining("Blackbox"),
    expect.stringContaining("esc"),
  ]);
  expect(pi.cell("! command")).toMatchObject({ bold: true, color: pi.cell("command ").color });
  expect(pi.cell("read main.rs")).toMatchObject({ bold: true, background: expect.any(String) });
  const toolColor = pi.cell("tool  ").color;
  expect(toolColor).not.toBe(pi.cell("command ").color);

  pi.press("enter");
  await pi.waitFor("fn main");
  expect(pi.cell("tool · read").color).toBe(toolColor);
  expect(pi.cell("fn main").color).not.toBe(pi.cell("// row 1.").color);
  for (const [key, shown] of Object.entries({
    end: "row 80.",
    home: "fn main",
    pageDown: "19–36/",
    "ctrl+end": "row 80.",
  })) {
    pi.press(key);
    await pi.waitFor(shown);
  }
  if (tuiMode === "fullscreen") {
    pi.wheel("up", 100);
  } else {
    pi.press("ctrl+home");
  }
  await pi.waitFor("fn main");
  pi.press("ctrl+l");
  await pi.waitFor(/\d{3} grammars/);
  pi.type("plain");
  pi.press("enter");
  await pi.waitFor("plain text ─╮");
  expect(pi.cell("fn main").color).toBe(pi.cell("// row 1.").color);

  pi.press("escape");
  pi.resize(40, 30);
  await pi.waitFor(() => pi.lines()[29].includes("esc close"));
  pi.type(" false");
  await pi.waitFor("1 of 5 records");
  pi.press("ctrl+x");
  await pi.waitFor("Save to default folder");
  pi.press("escape");
  await pi.waitFor("Search: tool:* false");
  pi.press("ctrl+x");
  await pi.waitFor("Save to default folder");
  pi.press("enter");
  await pi.waitFor("Export 1 record?");
  pi.press("enter");
  await pi.waitFor("Exported 1 record");
  const folder = join(sandbox.agentDir, "exports", "blackbox");
  expect(sandbox.read(join(folder, readdirSync(folder)[0])).match(/^## .*/gm)).toEqual(["## command: `false`"]);

  pi.submit("/blackbox kind:prompt");
  await pi.waitFor("1 of 5 records");
  pi.press("escape");
  pi.type("back in the editor");
  await pi.waitFor(/Transcript text[\s\S]*back in the editor/);
});

test("a failure in the middle of a long output is found, shown and exported", async () => {
  const sandbox = await openSandbox();
  const writer = await sandbox.rpc();
  const lines = (name) => Array.from({ length: 600 }, (_, at) => `ok ${name} check ${at + 1}.\n`).join("");
  sandbox.write("build.log", `${lines("early")}connect ECONNREFUSED 127.0.0.1:5432\n${lines("late")}`);
  sandbox.model.reply(bash("cat build.log; exit 1"), "It failed");
  await writer.prompt("Build it");

  const { text } = await writer.command("/blackbox text econnrefused");
  expect(text).toMatch(/cat build\.log; exit 1 \(exit 1\)\n +connect ECONNREFUSED 127\.0\.0\.1:5432$/);
  const [record] = JSON.parse((await writer.command("/blackbox text --json econnrefused")).text).records;
  expect(record.sections[1].text).toMatch(/^ok early check 1\..*ECONNREFUSED.*exited with code 1$/s);
  writer.answer(true);
  await writer.command("/blackbox export all.md");
  expect(sandbox.read("all.md")).toMatch(/early check 1\..*characters left out.*late check 600\./s);
  const args = ["--session", await writer.sessionFile()];
  await writer.close();

  const pi = await sandbox.terminal({ cols: 50, rows: 24, args });
  await pi.waitFor("It failed");
  pi.submit("/blackbox econnrefused");
  await pi.waitFor("1 of 4 records");
  pi.press("enter");
  await pi.waitFor(/early check 600\..*\n.*ECONNREFUSED.*\n.*late check 1\./);
  expect(pi.cell("ECONNREFUSED").bold).toBe(true);
  expect(pi.cell("connect").bold).toBeFalsy();
  pi.press("end");
  await pi.waitFor("Command exited with code 1");
  pi.press("home");
  await pi.waitFor("early check 1.");
});

import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { usageIn as usageOfHistory } from "../../src/features/suggest/usage.ts";
import { LIMITS } from "../../src/policy/limits.ts";
import { toolsExtension } from "../support/harness.ts";
import { historyIn } from "../support/history.ts";
import { Sandbox } from "../support/sandbox.ts";
import { scratchFolder } from "../support/scratch.ts";

/** Session files that the real Pi wrote. */
const written = { parent: "", clone: "", fork: "", cwd: "" };

beforeAll(async () => {
  const kit = toolsExtension(["direct", "nested", "idle", "dropped"]);
  const sandbox = await Sandbox.open({ bare: true, extensions: { kit }, settings: { defaultTools: ["+codemode"] } });
  const pi = await sandbox.rpc();
  const current = async () => readFileSync(await pi.sessionFile(), "utf8");
  const script = { tool: "codemode", args: { code: "await tools.nested({}); await tools.nested({});" } };
  sandbox.model.reply({ tool: "direct" }, script, "done");
  await pi.prompt();
  await pi.setActiveTools((await pi.activeTools()).filter((name) => name !== "dropped"));
  await pi.prompt();
  written.parent = await current();
  await pi.fork();
  written.clone = await current();
  sandbox.model.reply({ tool: "direct" }, "done");
  await pi.prompt();
  written.fork = await current();
  written.cwd = sandbox.projectDir;
  await sandbox.dispose();
});

function folderOf(files) {
  const path = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, `${name}.jsonl`), content);
  return path;
}

async function usageIn(path, cwd = undefined) {
  const { sent, calls, damaged, ...rest } = usageOfHistory(
    await historyIn(path, { project: cwd, most: { files: LIMITS.suggestSessions } }),
  );
  const causes = Object.fromEntries(damaged.map((file) => [basename(file.path, ".jsonl"), file.cause]));
  return { ...rest, damaged: causes, sent: Object.fromEntries(sent), calls: Object.fromEntries(calls) };
}

const CALLS = { direct: 1, codemode: 1, nested: 2 };

test("counts direct and nested calls, and a fork's copied history once", async () => {
  const usage = await usageIn(folderOf({ parent: written.parent, clone: written.clone, fork: written.fork }));
  expect(usage).toMatchObject({ sessions: 2, sent: { idle: 2, dropped: 1 } });
  expect(usage.calls).toEqual({ ...CALLS, direct: 2 });
});

test("takes a fork for the session that it copied, once that is gone", async () => {
  expect(await usageIn(folderOf({ clone: written.clone }))).toMatchObject({ sessions: 1, calls: CALLS });
});

test.each([
  ["a BOM, CRLF and blank lines", (text) => `\uFEFF${text.replaceAll("\n", " \r\n\r\n")}`],
  ["no last newline", (text) => text.trimEnd()],
  ["a torn last line", (text) => text.slice(0, -40)],
  ["30 MB results", (text) => text.replaceAll(/(?<="toolName":"codemode".*?"text":")/g, "x".repeat(15e6))],
])("reads a session with %s as a clean one", async (_case, change) => {
  const changed = change(written.parent);
  expect(changed === written.parent).toBe(false);
  expect(await usageIn(folderOf({ changed }))).toEqual(await usageIn(folderOf({ clean: written.parent })));
});

test("counts a call that Pi was stopped in", async () => {
  const stopped = written.parent.slice(0, written.parent.indexOf('"role":"toolResult"'));
  expect((await usageIn(folderOf({ stopped }))).calls).toEqual({ direct: 1 });
});

test("skips and names damaged files, believes their calls, and changes nothing", async () => {
  const holed = written.parent.replace("\n", "\n{oops\n");
  const folder = folderOf({ holed, binary: Buffer.from([0, 255, 10, 34]), empty: "", other: '{"a":1}\n' });
  symlinkSync(join(folder, "nowhere"), join(folder, "link.jsonl"));
  mkdirSync(join(folder, "folder.jsonl"));
  expect(await usageIn(folder)).toEqual({
    sessions: 0,
    older: 0,
    sent: {},
    calls: CALLS,
    damaged: {
      holed: "line 2 is not valid JSON, or is too large",
      binary: "it does not start with a session header",
      other: "it does not start with a session header",
      empty: "it is empty",
      link: "it cannot be read (ENOENT)",
    },
  });
  expect(readdirSync(folder)).toHaveLength(6);
  expect(readFileSync(join(folder, "holed.jsonl"), "utf8")).toBe(holed);
});

test("leaves out other projects in a shared folder", async () => {
  const folder = folderOf({ ours: written.parent, theirs: written.parent.replaceAll(written.cwd, "/elsewhere") });
  expect(await usageIn(folder, written.cwd)).toMatchObject({ sessions: 1, calls: CALLS });
});

test("goes by the newest sessions", async () => {
  const copies = Array.from({ length: LIMITS.suggestSessions }, (_, index) => [
    index,
    written.parent.replace('"id":"', `"id":"${index}`),
  ]);
  const folder = folderOf({ ...Object.fromEntries(copies), old: written.parent.replaceAll("direct", "ancient") });
  utimesSync(join(folder, "old.jsonl"), 1, 1);
  const usage = await usageIn(folder);
  expect(usage).toMatchObject({ sessions: LIMITS.suggestSessions, older: 1 });
  expect(usage.calls).not.toHaveProperty("ancient");
});

test("reports progress, and stops within a file when cancelled", async () => {
  const path = folderOf({ long: written.parent + "\n".repeat(1e6) });
  const cancel = new AbortController();
  const seen = [];
  const reading = historyIn(path, {
    signal: cancel.signal,
    onProgress: (progress) => seen.push(progress) === 2 && cancel.abort(),
  });
  await expect(reading).rejects.toThrow("aborted");
  expect(seen.map(({ bytesDone }) => bytesDone)).toEqual([262_144, 524_288]);
});

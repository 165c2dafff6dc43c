import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { extensions, GLOBAL, GROUPS, PROJECT, pins, sent } from "../support/fixtures/groups.ts";
import { createSandbox, maskingExtension, toolsExtension } from "../support/harness.ts";
import { launchThrough, obeyPermissions } from "../support/restrictions.ts";

const lens = toolsExtension(["zoom"]);
const sixty = (prefix) => Array.from({ length: 60 }, (_, index) => `${prefix}${index}`);

test("two Pis making 60 changes each to groups and to settings end with all of them", async () => {
  const all = [...sixty("a"), ...sixty("b")].sort();
  const many = maskingExtension({ version: 2, toolsets: all.map((id) => ({ id, tools: [id] })) });
  const sandbox = await createSandbox({ extensions: { lens, many } });
  const pis = await Promise.all([sandbox.rpc(), sandbox.rpc()]);
  await Promise.all(
    pis.map(async (pi, index) => {
      for (const name of sixty("ab"[index])) await pi.command(`/tbox group ${name} add +lens`);
      for (const name of sixty("ab"[index])) {
        await pi.command(`/tbox +${name} off`);
        await pi.command(`/tbox tool ${name}_* off`);
        await pi.command("/tbox defaults save --global");
      }
    }),
  );
  expect(Object.keys(sandbox.readJson(GROUPS)).sort()).toEqual(all);
  expect(sandbox.readJson(GLOBAL).toolsetDefaults).toEqual(pins(Object.fromEntries(all.map((id) => [id, false]))));
  const patterns = sandbox.readJson(GLOBAL).tbox.toolRules.map(({ pattern }) => pattern);
  expect(patterns.sort()).toEqual(all.map((name) => `${name}_*`).sort());
});

test("a Pi killed mid-write leaves the whole file, and the next one takes over its lock", async () => {
  // Has Pi kill itself with half of the new text on disk.
  const crash = toolsExtension(
    [],
    `const fs = process.getBuiltinModule("node:fs");
    const write = fs.writeFileSync;
    if (process.env.CRASH) fs.writeFileSync = (path, text, ...rest) => {
      if (!String(path).includes("groups.json")) return write(path, text, ...rest);
      write(path, text.slice(0, text.length / 2));
      process.kill(process.pid, "SIGKILL");
    };
    process.getBuiltinModule("node:module").syncBuiltinESMExports();`,
  );
  const old = { toolsets: ["portal.web"] };
  const sandbox = await createSandbox({ extensions: { lens, crash }, files: { [GROUPS]: { old } } });
  expect((await sandbox.print("/tbox group new add +lens", { env: { CRASH: "1" } })).code).toBeNull();
  expect(sandbox.readJson(GROUPS)).toEqual({ old });

  // As old as it will be in ten seconds.
  const stale = new Date(Date.now() - 10_000);
  utimesSync(resolve(sandbox.projectDir, `${GROUPS}.lock`), stale, stale);
  await sandbox.print("/tbox group new add +lens");
  expect(sandbox.readJson(GROUPS)).toEqual({ old, new: { toolsets: ["tbox.ext@lens"] } });
});

test("a write that the disk cuts short leaves the whole file", async () => {
  const groups = { big: { toolsets: [], note: "x".repeat(4_000_000) } };
  const sandbox = await createSandbox({ extensions: { lens }, files: { [GROUPS]: groups } });
  launchThrough(sandbox, 'ulimit -f 2000; exec "$@"');
  expect((await sandbox.print("/tbox group new add +lens")).stderr).toMatch(/Cannot write .*file too large/);
  expect(Object.keys(sandbox.readJson(GROUPS))).toEqual(["big"]);
});

test("symlinks, permissions and files as Windows saves them survive a write", async () => {
  const sandbox = await createSandbox({ extensions: { lens }, trusted: true });
  const windows = (data) => `\uFEFF${JSON.stringify(data, null, "\t").replaceAll("\n", "\r\n")}\r\n`;
  const contents = {
    [GROUPS]: { old: { toolsets: ["tbox.ext@lens"], note: "é" } },
    [GLOBAL]: { ...sandbox.readJson(GLOBAL), mine: { a: null } },
    [PROJECT]: { mine: 1 },
  };
  const links = Object.entries(contents).map(([path, data], index) => {
    const [link, target] = [
      resolve(sandbox.projectDir, path),
      sandbox.write(`../dotfiles/${index}.json`, windows(data)),
    ];
    chmodSync(target, 0o640);
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(target, link);
    return link;
  });
  await sandbox.print([
    "/tbox old off",
    "/tbox group new add +lens",
    "/tbox defaults save",
    "/tbox defaults save --global",
  ]);

  const toolsetDefaults = pins({ "tbox.ext@lens": false });
  expect(sandbox.readJson(GROUPS)).toEqual({ ...contents[GROUPS], new: { toolsets: ["tbox.ext@lens"] } });
  expect(sandbox.readJson(GLOBAL)).toEqual({ ...contents[GLOBAL], toolsetDefaults });
  expect(sandbox.readJson(PROJECT)).toEqual({ mine: 1, toolsetDefaults });
  for (const link of links)
    expect([lstatSync(link).isSymbolicLink(), statSync(link).mode & 0o777]).toEqual([true, 0o640]);
  expect(readdirSync(join(sandbox.root, "dotfiles"))).toHaveLength(3);
});

test("a corrupt file is named with the place of its error, and never overwritten", async () => {
  const corrupt = '{\n  "a": { "toolsets": [] }\n  "b": {}\n}\n';
  const projectSettings = { toolsetDefaults: pins({ "tbox.ext@lens": false }) };
  const sandbox = await createSandbox({ extensions: extensions(), projectSettings, trusted: true });
  const pi = await sandbox.rpc();
  for (const path of [GROUPS, GLOBAL, PROJECT]) sandbox.write(path, corrupt);
  const commands = {
    [GROUPS]: [
      "group list",
      "group a",
      "a on",
      "group a add +lens",
      "group a drop +lens",
      "group a remove",
      "focus a",
      "solo a",
    ],
    [GLOBAL]: ["defaults", "defaults save --global", "defaults clear --global", "defaults restore"],
    [PROJECT]: ["defaults", "defaults save", "defaults clear", "defaults restore"],
  };
  for (const [path, lines] of Object.entries(commands)) {
    for (const line of lines) {
      const { text } = await pi.command(`/tbox ${line}`);
      expect(text, line).toContain(
        `${resolve(sandbox.projectDir, path)} is not valid JSON: comma expected at line 3, column 3`,
      );
      expect(text, line).not.toMatch(/no (groups|pins)/i);
    }
    expect(sandbox.read(path)).toBe(corrupt);
  }
  expect(await sent(pi)).not.toContain("zoom");
});

test("a read-only folder or file gives a clear error", async () => {
  const sandbox = await createSandbox({
    extensions: { lens },
    files: { [GROUPS]: {} },
    projectSettings: {},
    trusted: true,
  });
  obeyPermissions(sandbox);
  const folder = join(sandbox.agentDir, "pi-tbox");
  chmodSync(folder, 0o555);
  onTestFinished(() => chmodSync(folder, 0o755));
  chmodSync(join(sandbox.projectDir, PROJECT), 0o444);
  const { stderr, code } = await sandbox.print(["/tbox group a add +lens", "/tbox defaults save"]);
  const advice =
    "permission denied (EACCES). Make the file and its folder writable, then try again. Nothing was saved.";
  expect(stderr).toBe(
    `Cannot write ${folder}/groups.json: ${advice}\nCannot write ${join(sandbox.projectDir, PROJECT)}: ${advice}\n`,
  );
  expect([code, sandbox.readJson(GROUPS), sandbox.readJson(PROJECT)]).toEqual([1, {}, {}]);
});

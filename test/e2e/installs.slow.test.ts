import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PACKAGE_DIR } from "../support/sandbox.ts";
import { BUILT_INS } from "../support/toolbox.ts";

const PACKED = ["package.json", "dist", "src/tbox"];
const CLONED = ["package.json", "tsconfig.json", "src", "components", "hooks", "scripts"];

/** What release 0.1.0 does as it loads, which knows of no other copy. */
const FIRST_RELEASE = toolsExtension(
  [{ name: "tbox_anchor", defaultActive: false }],
  `globalThis[Symbol.for("pi-tbox-ink.packages")] = {};
  pi.registerFlag("tbox", { type: "string" });
  pi.registerCommand("tbox", { handler: (_line, ctx) => ctx.ui.notify("The first release") });`,
);

function installed(global, project = []) {
  const toolsetDefaults = { "toolset-state:tbox.ext@lens": { enabled: false } };
  return createSandbox({
    bare: true,
    trusted: true,
    extensions: { lens: toolsExtension(["zoom"]) },
    settings: { packages: global, toolsetDefaults },
    projectSettings: { packages: project },
  });
}

function copy(sandbox, path, files = PACKED) {
  const root = resolve(sandbox.projectDir, path);
  for (const file of files) cpSync(join(PACKAGE_DIR, file), join(root, file), { recursive: true });
  return root;
}

test("of two copies one stands down, and takes over when the other is removed", async () => {
  const sandbox = await installed([PACKAGE_DIR], ["./copy"]);
  const second = copy(sandbox, ".pi/copy");
  const { code, stderr, requests } = await sandbox.print(["--tbox", "+lens", "hi"]);
  expect({ code, lines: stderr.trim().split("\n") }).toEqual({ code: 0, lines: [expect.stringContaining(second)] });
  expect(stderr).toContain(PACKAGE_DIR);
  expect(requests[0].tools).toContain("zoom");

  const pi = await sandbox.rpc();
  const owners = () => pi.evaluate(`pi.getCommands().filter(({ name }) => name.startsWith("tbox"))`);
  await pi.reload();
  await pi.newSession();
  expect(await owners()).toMatchObject([{ name: "tbox", sourceInfo: { baseDir: PACKAGE_DIR } }]);
  expect((await pi.prompt())[0].tools).toEqual(BUILT_INS);

  sandbox.write("../agent/settings.json", { ...sandbox.readJson("../agent/settings.json"), packages: [] });
  await pi.reload();
  expect(await owners()).toMatchObject([{ name: "tbox", sourceInfo: { baseDir: second } }]);
  expect((await pi.prompt())[0].tools).toEqual(BUILT_INS);
  await pi.command("/tbox +lens on");
  expect((await pi.prompt())[0].tools).toContain("zoom");
  expect(pi.errors()).toEqual([]);
});

test("a copy stands down for the first release", async () => {
  const sandbox = await installed([], [PACKAGE_DIR]);
  const older = sandbox.addExtension("older", FIRST_RELEASE);
  const pi = await sandbox.rpc();
  expect(pi.notices()).toEqual([{ level: "warning", text: expect.stringContaining(older) }]);
  expect((await pi.command("/tbox")).text).toBe("The first release");
});

test("the project's copy of one npm package replaces the global one, which Pi has loaded already", async () => {
  const sandbox = await installed(["npm:pi-tbox-ink"], ["npm:pi-tbox-ink"]);
  for (const scope of ["../agent", ".pi"]) copy(sandbox, `${scope}/npm/node_modules/pi-tbox-ink`);
  const { code, stderr, requests } = await sandbox.print(["--tbox", "+lens", "hi", "/tbox focus off", "hi"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(requests.map(({ tools }) => tools.includes("zoom"))).toEqual([true, false]);
});

test("a clone that its package manager did not build stands down, or builds itself once it can", async () => {
  const sandbox = await installed(["./clone"]);
  const clone = copy(sandbox, "../agent/clone", CLONED);
  const unbuilt = await sandbox.print("hi");
  expect(unbuilt).toMatchObject({ code: 0, stderr: expect.stringMatching(/^pi-tbox-ink is off: .*esbuild.*\n$/) });

  symlinkSync(join(PACKAGE_DIR, "node_modules"), join(clone, "node_modules"));
  for (const { code, stderr } of await Promise.all([sandbox.print("hi"), sandbox.print("/tbox list")]))
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(sandbox.model.last.tools).toEqual(BUILT_INS);
  expect(existsSync(join(clone, "dist/index.mjs"))).toBe(true);
});

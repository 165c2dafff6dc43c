import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { definition } from "../command-tools/support.ts";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";
import { launchThrough } from "../support/restrictions.ts";

const global = (name) => `../agent/dynamic-tools/${name}.toml`;
/** As the model server counts. */
const CHARS_PER_TOKEN = 4;
const figureIn = (text) => Number(/codemode.*?([\d,]+) tokens/.exec(text)?.[1].replaceAll(",", ""));

test("codemode comes with the first command tool that is on and goes with the last, and each reply says so", async () => {
  const sandbox = await createSandbox({
    mcp: { wiki: fixtureServer("wiki", ["page", "edit"]) },
    extensions: { lazy: toolsExtension([{ name: "rare", exposure: "deferred" }]) },
  });
  const pi = await sandbox.rpc();
  await pi.waitForTool("mcp__wiki__page");
  const without = await pi.firstRequest();
  const created = await pi.command("/dynamic-tools new a$b");
  const added = (await pi.firstRequest()).raw.length - without.raw.length;
  expect((figureIn(created.text) * CHARS_PER_TOKEN) / added).toBeCloseTo(1, 1);
  expect((await pi.command("/dynamic-tools new other")).text).not.toContain("codemode");
  expect(figureIn((await pi.command("/dynamic-tools")).text)).toBe(figureIn(created.text));

  expect((await pi.command("/tbox +other off")).text).not.toContain("codemode");
  expect((await pi.command("/tbox +a$b off")).text).toContain("codemode is off again");
  expect(await pi.activeTools()).not.toContain("codemode");
  expect((await pi.prompt())[0].tools).toEqual(without.tools);
  await pi.reload();
  expect((await pi.prompt())[0].tools).not.toContain("codemode");
  expect(figureIn((await pi.command("/tbox +a$b on")).text)).toBeGreaterThan(1_000 / CHARS_PER_TOKEN);
  sandbox.model.reply({ tool: "codemode", args: { code: `return tools.a_b("back")` } });
  await pi.prompt();
  expect(sandbox.model.last.toolResults.at(-1).text).toMatch(/\nback$/);
});

test("a start says that codemode came on, and one with every command tool pinned off leaves it off", async () => {
  const sandbox = await createSandbox({ files: { [global("one")]: definition("argv") } });
  const pi = await sandbox.rpc();
  await pi.prompt();
  expect(pi.notices().map(({ text }) => figureIn(text) * CHARS_PER_TOKEN > 1_000)).toEqual([true]);
  await pi.command("/tbox +one off");
  await pi.command("/tbox defaults save --global");
  expect((await sandbox.print("hi")).requests[0].tools).toEqual(["read", "bash", "edit", "write"]);
});

test("codemode stays for a server that needs it", async () => {
  const mcp = { wiki: { ...fixtureServer("wiki", ["page"]), exposure: "codemode" } };
  const pi = await (await createSandbox({ mcp, files: { [global("one")]: definition("argv") } })).rpc();
  await pi.waitForTool("mcp__wiki__page");
  expect((await pi.command("/tbox +one off")).text).not.toContain("off again");
  expect(await pi.activeTools()).toContain("codemode");
});

test("the starter needs no program on PATH", async () => {
  const sandbox = await createSandbox({ env: { PATH: "" } });
  sandbox.model.reply({ tool: "codemode", args: { code: `return tools.fresh("-n a b")` } });
  await sandbox.print(["/dynamic-tools new fresh", "go"]);
  expect(sandbox.model.last.toolResults[0].text).toMatch(/\n-n a b$/);
});

test("a disk with no room is named, and no piece of a file stays", async () => {
  const sandbox = await createSandbox({ extensions: { lens: toolsExtension(["zoom"]) } });
  // Pi writes files of its own at its first start.
  await sandbox.print("/tbox");
  launchThrough(sandbox, 'ulimit -f 0; exec "$@"');
  const commands = [
    "/dynamic-tools new fresh",
    "/dynamic-tools trust",
    "/tbox group a add +lens",
    "/tbox defaults save",
  ];
  const { stderr } = await sandbox.print(["--no-session", ...commands]);
  expect(stderr.trim().split("\n")).toEqual(
    commands.map(() => expect.stringMatching(/^Cannot write .*file too large/)),
  );
  const folders = ["../agent/dynamic-tools", "../agent/pi-tbox", ".pi"];
  expect(folders.flatMap((folder) => readdirSync(join(sandbox.projectDir, folder)))).toEqual([]);
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cellsOf } from "../stories/pictures/cells.ts";
import { svgOf } from "../stories/pictures/svg.ts";
import { PipedProcess } from "./support/launch.ts";
import { PACKAGE_DIR } from "./support/sandbox.ts";
import { scratchFolder } from "./support/scratch.ts";
import { TerminalPi } from "./support/terminal.ts";

const { scripts } = JSON.parse(readFileSync(join(PACKAGE_DIR, "package.json"), "utf8"));

function launch(script, ...args) {
  return { args: [...scripts[script].split(" ").slice(1), ...args], cwd: PACKAGE_DIR, env: { TZ: "UTC" } };
}

async function run(script, ...args) {
  const child = new PipedProcess(launch(script, ...args));
  onTestFinished(() => child.close());
  return { code: await child.exited, stdout: child.stdout, stderr: child.stderr };
}

test("piped, the gallery prints every story, or those that a name picks", async () => {
  const files = import.meta.glob("../stories/*/*.stories.tsx", { eager: true });
  const all = await run("stories");
  expect(all).toMatchObject({ code: 0, stderr: "" });
  expect(all.stdout).not.toContain("\x1b");
  for (const { name } of Object.values(files).flatMap(({ stories }) => stories)) {
    expect(all.stdout).toContain(`/${name}\n`);
  }

  const { stdout } = await run("stories", "Suggest", "ticked", "--width", "50");
  expect(stdout.match(/^# .*/gm)).toEqual(["# suggest/suggest, ticked"]);
  expect(stdout.split("\n")[1]).toHaveLength(50);
  expect(stdout).toContain("4 ticked");
  expect(await run("stories", "zzz")).toMatchObject({ code: 1, stderr: expect.stringContaining("No story matches") });
});

test("in a terminal, the gallery shows a story live, at any width and in both themes", async () => {
  const gallery = new TerminalPi(launch("stories", "suggest"), { cols: 100, rows: 36 });
  onTestFinished(() => gallery.close());
  await gallery.waitFor("up to", 60_000);
  const dark = gallery.cell("What to cut").color;
  expect(dark).toMatch(/^#/);
  gallery.press("left", "tab");
  await gallery.waitFor(/80×\d+ · light/);
  expect(gallery.cell("What to cut").color).not.toBe(dark);

  gallery.press("enter", "enter");
  await gallery.waitFor("1 ticked");
  gallery.press("escape");
  await gallery.waitFor("Stories");
  gallery.type("reading");
  await gallery.waitFor("17 of 41 files");
  gallery.press("ctrl+c", "ctrl+c");
  expect(await gallery.exited).toMatchObject({ exitCode: 0 });
});

test("a picture puts each glyph in its cell, draws lines itself and keeps text as text", async () => {
  const line = "宽\x1b[38;2;1;2;3m<\x1b[39m──\x1b[48;2;4;5;6m&";
  const svg = svgOf(await cellsOf(["", line], 6, { foreground: "#ffffff", background: "#000000" }), "t", "#000000");
  expect(svg).toContain('<text y="35" fill="#ffffff"><tspan x="9">宽</tspan><tspan x="49.5">&amp;</tspan></text>');
  expect(svg).toContain('<text y="35" fill="#010203"><tspan x="22.5">&lt;</tspan></text>');
  expect(svg).toContain('<path fill="#ffffff" d="M27 30h18v1h-18z"/>');
  expect(svg).toContain('<path fill="#040506" d="M45 20h9v20h-9z"/>');
});

test("no picture in the docs is stale: npm run pictures draws them anew", async () => {
  const folder = scratchFolder();
  expect(await run("pictures", folder)).toMatchObject({ code: 0, stderr: "" });
  expect(readdirSync(folder)).toEqual(readdirSync(join(PACKAGE_DIR, "docs/pictures")));
  const isStale = (name) =>
    readFileSync(join(folder, name), "utf8") !== readFileSync(join(PACKAGE_DIR, "docs/pictures", name), "utf8");
  expect(readdirSync(folder).filter(isStale)).toEqual([]);
});

import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";
import { BUILT_INS, readOnly } from "../support/toolbox.ts";

const HOSTILE = `\x1b]0;owned\x07\x1b[2J\u202e\r\b${"宽字符 ค้นหาน้ำ हिन्दी क्षत्रिय 👨‍👩‍👧 ".repeat(30)}`;
const sets = Object.fromEntries(
  Array.from({ length: 30 }, (_, index) => [`set${10 + index}`, toolsExtension([`tool_${index}`])]),
);
const extensions = {
  ...sets,
  lens: toolsExtension([{ name: "zoom", description: HOSTILE }, "pan"]),
  plan: toolsExtension(
    [],
    `pi.registerCommand("plan", { handler: async (_line, ctx) => { pi.setActiveTools(["read"]); ctx.ui.notify("Planning"); } });
    pi.registerCommand("light", { handler: async (_line, ctx) => void ctx.ui.setTheme("light") });`,
  ),
};

describe.for(["fullscreen", "regular"] as const)("in the %s interface", (mode) => {
  test("the screen scrolls, searches, toggles and resizes", async () => {
    const sandbox = await createSandbox({ extensions });
    const pi = await sandbox.terminal({ mode, cols: 80, rows: 24 });
    await pi.waitFor("○ tbox");
    pi.submit("/tbox");
    await pi.waitFor(" 1/32 ─");
    pi.press("down", "down", "down", "down", "down");
    await pi.waitFor(" 6/32 ─");
    pi.press("end");
    await pi.waitFor(" 32/32 ─");
    pi.press("pageUp");
    await pi.waitForGone(" 32/32 ─");
    pi.press("home");
    await pi.waitFor(" 1/32 ─");
    if (mode === "fullscreen") {
      pi.wheel("down");
      await pi.waitFor(" 2/32 ─");
    }

    pi.type("lens");
    await pi.waitFor(() => pi.screen().includes("Search: lens") && pi.cursor().x === pi.find("Search: lens").x + 12);
    pi.press("right", "down");
    pi.press("shift+down");
    await pi.waitFor("宽字符");
    // The emulator is wider than Pi for these, and would wrap them at the new width.
    pi.press("shift+up");
    await pi.waitFor("Source");
    pi.resize(50, 20);
    await pi.waitFor(/^─ \[Tools\] Context .{31}─$/m);
    pi.press("enter");
    await pi.waitFor("◐ lens");
    pi.resize(100, 30);
    pi.press("escape");
    await pi.waitFor("type to search");
    pi.press("escape");
    await pi.waitFor(/Off: zoom · saves [\d,]+ tokens a request · for this session only\./);
    await pi.waitFor("● tbox 1 masked");

    pi.submit("hi");
    const { tools } = await sandbox.waitForRequest(1);
    expect([tools.includes("zoom"), tools.includes("pan")]).toEqual([false, true]);
    expect(pi.output).not.toMatch(/owned|\u202e/);
  });
});

test("Tab completes each argument, and the slot follows drift and the theme", async () => {
  const { lens, plan } = extensions;
  const pi = await (await createSandbox({ extensions: { lens, plan }, files: { "only.txt": "" } })).terminal();
  await pi.waitFor("○ tbox");
  pi.paste("/tbox +le");
  pi.press("tab");
  await pi.waitFor("/tbox +lens");
  pi.paste(" of");
  pi.press("tab");
  await pi.waitFor("/tbox +lens off");
  pi.press("enter");
  await pi.waitFor("● tbox 2 masked");
  // A finished word closes the popup, and no file name takes its place.
  pi.paste("/tbox +lens ");
  pi.press("tab");
  await pi.waitFor("→ on");
  pi.type("on");
  await pi.waitForGone("→ on");
  pi.press("enter");
  await pi.waitFor("○ tbox");

  const colourChanges = async (command) => {
    const before = pi.cell("○ tbox").color;
    pi.submit(command);
    await pi.waitFor((screen) => screen.includes("○ tbox") && pi.cell("○ tbox").color !== before);
  };
  await colourChanges("/plan");
  expect(pi.screen()).not.toContain("(drift)");
  await colourChanges("/light");

  pi.submit("/tbox list");
  await pi.waitFor("[Tools]");
  pi.kill("SIGINT");
  await pi.exited;
});

const heavy = (prefix, count) => Array.from({ length: count }, (_, at) => readOnly(`${prefix}_${at}`, filler(900, at)));

describe("the first run", () => {
  const crowded = () =>
    createSandbox({
      model: { contextWindow: 32_000 },
      mcp: { github: fixtureServer("github", heavy("issue", 30)) },
      extensions: { lens: toolsExtension(heavy("zoom", 10)) },
    });

  test("says the share once, and eight keys put the tools on demand for good", async () => {
    const sandbox = await crowded();
    const settings = sandbox.read("../agent/settings.json");
    const pi = await sandbox.terminal();
    const [, share] = /Your tools take (\d+%)/.exec(await pi.waitFor(/Your tools take .*\/tbox/s));
    await pi.waitFor(new RegExp(`tbox.* ${share}[^\\n]*$`));
    expect(sandbox.readJson("../agent/settings.json").tbox).toBe(JSON.parse(settings).tbox);

    const again = await sandbox.terminal();
    await again.waitFor(new RegExp(`tbox.* ${share}[^\\n]*$`));
    again.submit("hi");
    await sandbox.waitForRequest(1);
    expect(await again.waitFor(/^ ok/m)).not.toContain("Your tools take");

    pi.type("/tbox");
    await pi.waitFor("→ tbox");
    pi.press("enter");
    await pi.waitFor("ctrl+a puts these tools on demand");
    pi.press("ctrl+a");
    await pi.waitFor("◇ github");
    pi.press("ctrl+s");
    await pi.waitFor("New sessions start in kept");
    pi.press("escape");
    await pi.waitFor(/kept\s+for\s+new\s+sessions/);
    pi.submit("hi");
    const wanted = [...BUILT_INS, "toolbox"];
    expect((await sandbox.waitForRequest(2)).tools).toEqual(wanted);
    expect((await sandbox.print("hi")).requests[0].tools).toEqual(wanted);
    expect(existsSync(`${sandbox.projectDir}/.pi`)).toBe(false);
  });

  test("speaks again once the share has grown much, and never outside the terminal", async () => {
    const sandbox = await crowded();
    const rpc = await sandbox.rpc();
    await rpc.prompt();
    expect(rpc.notices()).toEqual([]);
    sandbox.write("../agent/pi-tbox/notices.json", { v: 1, toolShare: 0.11 });
    await (await sandbox.terminal()).waitFor("Your tools take");
  });
});

test("its keys undo, switch slim and folding, pick a profile and take the step that saves most", async () => {
  const sandbox = await createSandbox({ extensions: { lens: toolsExtension(heavy("zoom", 10)) } });
  const pi = await sandbox.terminal({ cols: 160, rows: 40, env: { NO_COLOR: "1" } });
  pi.submit("/tbox");
  await pi.waitFor(/→ ▾ ● lens +extension/);
  for (const [key, shown] of [
    ["space", "○ lens"],
    ["ctrl+z", "Took back /tbox +lens off"],
    ["ctrl+l", "Folding off (ctrl+o) · Slim on"],
    ["ctrl+o", "Folding on (ctrl+o) · Slim on"],
    ["?", "Keep these states for new sessions"],
    ["escape", "● lens"],
    ["ctrl+t", /The first request, estimated.* 1 +Put every toolset/s],
    ["1", "No step would lower"],
    ["ctrl+p", "─ Profiles"],
    ["escape", "Context"],
    [
      "escape",
      /On demand: lens; Slim on; Folding on · saves [\d,]+ tokens a request · the tools for this session only/,
    ],
  ]) {
    pi.press(key);
    await pi.waitFor(shown);
  }
  pi.submit("hi");
  expect((await sandbox.waitForRequest(1)).tools.toSorted()).toEqual([...BUILT_INS, "tbox_recall", "toolbox"].sort());
});

test("a report in the transcript keeps its indent where it wraps", async () => {
  const names = Array.from({ length: 12 }, (_, at) => `a_rather_long_tool_${at}`);
  const pi = await (await createSandbox({ extensions: { lens: toolsExtension([...names, "zoom"]) } })).terminal({
    cols: 50,
    rows: 40,
  });
  pi.submit("/tbox tool a_rather* off");
  await pi.waitFor("12 masked");
  pi.submit("/tbox why +lens");
  expect(await pi.waitFor(/To change +\/tbox \+lens off/)).toMatch(
    /^ Except {8}a_rather.*\n( {15}\S.*\n){3,} Last request/m,
  );
});

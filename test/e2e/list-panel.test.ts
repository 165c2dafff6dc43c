import { describe, expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";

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
  test("the list scrolls, searches, toggles and resizes", async () => {
    const sandbox = await createSandbox({ extensions });
    const pi = await sandbox.terminal({ mode, cols: 80, rows: 24 });
    await pi.waitFor("○ tbox");
    pi.submit("/tbox list");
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
    await pi.waitFor("宽字符");
    pi.resize(40, 20);
    await pi.waitFor(/^─ Tools ─.{30}─$/m);
    pi.press("enter");
    await pi.waitFor("◐ tbox.ext@lens");
    pi.resize(100, 30);
    await pi.waitFor("● tbox 1 masked");
    pi.press("escape");
    await pi.waitFor("type to search");
    pi.press("escape");
    await pi.waitForGone("─ Tools");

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
  await pi.waitFor("─ Tools");
  pi.kill("SIGINT");
  await pi.exited;
});

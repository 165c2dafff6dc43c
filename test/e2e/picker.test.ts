import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { extensions, GROUPS } from "../support/fixtures/groups.ts";
import { createSandbox, maskingExtension } from "../support/harness.ts";
import { obeyPermissions } from "../support/restrictions.ts";

const ids = ["検索", "café", "ค้นหา.खोज", ...Array.from({ length: 13 }, (_, index) => `zone.${index + 10}`)];
const many = maskingExtension({
  version: 2,
  command: "many",
  toolsets: ids.map((id, index) => ({ id, tools: [`tool_${index}`] })),
});

test.for(["fullscreen", "regular"] as const)("the picker in a %s terminal", async (mode) => {
  const research = { toolsets: ["tbox.mcp@jira"], note: "mine" };
  const sandbox = await createSandbox({ extensions: { ...extensions(), many }, files: { [GROUPS]: { research } } });
  const pi = await sandbox.terminal({ mode, cols: 80, rows: 24 });
  pi.submit("/tbox group research edit");
  const opened = await pi.waitFor("1/21");
  expect(opened).toContain("Group research");
  expect(opened.match(/\[.\] /g)).toHaveLength(8);

  pi.press("pageDown");
  await pi.waitFor("9/21");
  pi.press("end");
  expect(await pi.waitFor("21/21")).toMatch(/\[✓\] tbox.mcp@jira +missing/);
  pi.press("home", "down", "down", "up");
  await pi.waitFor(" 2/21");
  // Pi leaves the wheel to the terminal in regular mode.
  if (mode === "fullscreen") {
    pi.wheel("down", 1, pi.find("portal.web"));
    await pi.waitForGone(" 2/21");
  }

  pi.type("learn");
  await pi.waitFor(/Search: learn[\s\S]*→ \[ \] portal.learn/);
  const { x, y } = pi.find("portal.learn");
  expect([pi.cell({ x, y }).underline, pi.cell({ x: x + 7, y }).underline]).toEqual([false, true]);
  pi.press("enter");
  expect(await pi.waitFor("3 selected · 2 tools")).toContain("\n auto-checked: portal.web (required by selection)\n");

  pi.press("escape");
  pi.paste("検索");
  await pi.waitFor(/→ \[ \] 検索/);
  const field = pi.find("Search: 検索");
  await pi.waitFor(() => pi.cursor().x === field.x + 12 && pi.cursor().y === field.y);
  pi.press("left");
  await pi.waitFor(() => pi.cursor().x === field.x + 10);
  pi.press("ctrl+a", "escape", "end");
  await pi.waitFor(/4 selected[\s\S]*21\/21/);
  for (const cols of [40, 120]) {
    pi.resize(cols, 24);
    await pi.waitFor((screen) => screen.split("\n").some((line) => line.endsWith("21/21 ─") && line.length === cols));
  }

  const concurrent = { research: { ...research, toolsets: ["tbox.mcp@jira", "zone.10"] }, other: { toolsets: ["a"] } };
  sandbox.write(GROUPS, concurrent);
  pi.press("ctrl+s");
  await pi.waitFor("Saved the group research (5 toolsets)");
  const saved = sandbox.readJson(GROUPS);
  expect(saved).toMatchObject({ research: { note: "mine" }, other: concurrent.other });
  expect(saved.research.toolsets.sort()).toEqual(["portal.learn", "portal.web", "tbox.mcp@jira", "zone.10", "検索"]);

  const text = sandbox.read(GROUPS);
  pi.submit("/tbox group research edit");
  await pi.waitFor("5 selected");
  pi.press("ctrl+x");
  await pi.waitFor("1 selected");
  pi.press("ctrl+c");
  await pi.waitFor("Cancelled");
  expect(sandbox.read(GROUPS)).toBe(text);
});

test("the picker follows keybindings.json, and keeps its draft when the folder is read-only", async () => {
  const keybindings = { "tbox.save": "ctrl+g", "tui.select.down": "ctrl+n" };
  const files = { [GROUPS]: {}, "../agent/keybindings.json": keybindings };
  const sandbox = await createSandbox({ extensions: extensions(), files });
  obeyPermissions(sandbox);
  const folder = join(sandbox.agentDir, "pi-tbox");
  chmodSync(folder, 0o555);
  onTestFinished(() => chmodSync(folder, 0o755));

  const pi = await sandbox.terminal();
  pi.submit("/tbox group fresh edit");
  await pi.waitFor(/↑\/ctrl\+n move.*ctrl\+g save/);
  pi.press("ctrl+n", "enter", "ctrl+g");
  expect(await pi.waitFor("Your draft is kept")).toMatch(/\[✓\] portal.web[\s\S]*EACCES/);
  chmodSync(folder, 0o755);
  pi.press("ctrl+g");
  await pi.waitFor("Created the group fresh");
  expect(sandbox.readJson(GROUPS)).toEqual({ fresh: { toolsets: ["portal.web"] } });
});

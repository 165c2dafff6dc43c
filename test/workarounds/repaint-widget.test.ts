import { expect, test } from "vitest";
import { toolsExtension, until } from "../support/harness.ts";
import { barePi, LISTENER } from "./probe.ts";

const probe = toolsExtension(
  [],
  `pi.on("session_start", (_event, { ui }) => ui.setStatus("probe", ui.theme.fg("accent", "painted")));
  pi.registerCommand("widget", { handler(_line, { ui }) {
    const widget = {
      render: () => (record("frame", ui.getEditorText()), []),
      invalidate: () => record("invalidated", ui.theme.name),
    };
    ui.setWidget("probe", () => widget, { placement: "belowEditor" });
  } });
  pi.registerCommand("light", { handler(_line, { ui }) {
    record("heard", heard.splice(0));
    ui.setTheme("light");
    ui.setStatus("second", ui.theme.fg("accent", "fresh"));
  } });`,
);

test("still needed and still works: only a widget, which takes no row, sees frames and a new theme", async () => {
  const sandbox = await barePi({ extensions: { listener: LISTENER, probe } });
  const pi = await sandbox.terminal();
  const rowsFromEditor = async (text) => {
    pi.type(text);
    const screen = await pi.waitFor(text);
    pi.press("ctrl+u");
    await pi.waitForGone(text);
    return screen.slice(screen.indexOf(text));
  };
  await pi.waitFor("painted");
  const without = await rowsFromEditor("qqq");

  pi.submit("/widget");
  await until(() => sandbox.journal("frame").length > 0);
  expect(await rowsFromEditor("qqq")).toBe(without);
  expect(sandbox.journal("frame")).toContain("qqq");

  pi.submit("/light");
  await pi.waitFor("fresh");
  expect(sandbox.journal("invalidated")).toContain("light");
  expect(pi.cell("painted").color).not.toBe(pi.cell("fresh").color);

  pi.submit("/light");
  await until(() => sandbox.journal("heard").length === 2);
  expect(sandbox.journal("heard")).toEqual([expect.arrayContaining(["session_start"]), []]);
});

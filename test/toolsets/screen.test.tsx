import { CURSOR_MARKER, visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { StatusSlot } from "../../components/toolsets/status-slot/status-slot.tsx";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { enterFocusEntries } from "../../src/policy/entries.ts";
import { LIMITS } from "../../src/policy/limits.ts";
import { sampleContext } from "../../stories/context/sample-context.ts";
import { chose, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { sampleTool } from "../../stories/sample-tools.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { sampleScreen, sampleSpending } from "../../stories/toolsets/sample-screen.tsx";
import { mount } from "../support/view.tsx";

function open(options = {}, snapshot = undefined) {
  const intents = {
    setToolset: vi.fn(() => "Done."),
    setTool: vi.fn(() => "Done."),
  };
  return { intents, ...mount({ element: sampleScreen({}, intents), snapshot }, options) };
}
const selected = (view) =>
  view
    .frame()
    .split("\n")
    .find((line) => line.startsWith("→"));

test("Enter toggles the best match, Tab lends it, and the row follows the store", async () => {
  const view = open();
  view.press(..."gthub", KEY.enter, KEY.tab);
  expect(view.intents.setToolset.mock.calls).toEqual([
    ["tbox.mcp@github", "off"],
    ["tbox.mcp@github", "auto"],
  ]);
  await view.setSnapshot(sampleSnapshot({ entries: chose("off", "tbox.mcp@github") }));
  expect(selected(view)).toMatch(/○ github {2}mcp +off +0\/6 .* 0$/);
  view.press(KEY.enter);
  expect(view.intents.setToolset).toHaveBeenLastCalledWith("tbox.mcp@github", "on");
});

test("a row opens to its tools, each of which switches alone, and closes from any of them", () => {
  const view = open();
  view.press(KEY.down, KEY.down, KEY.down, KEY.right, KEY.down, KEY.enter, " ", KEY.tab);
  expect(view.intents.setTool.mock.calls.map((call) => call.join(" "))).toEqual([
    "web_search off",
    "web_search off",
    "web_search auto",
  ]);
  expect([view.frame().includes("Done."), view.intents.setToolset.mock.calls]).toEqual([true, []]);
  view.press(KEY.left);
  expect(selected(view)).toContain("▸ ● portal.web");
  expect(view.frame()).not.toContain("Done.");
});

test("the dearest is first and stays there when it is switched, until another order is asked for", async () => {
  const view = open();
  const names = () => [...view.frame().matchAll(/▸ . (\S+)/g)].map(([, name]) => name);
  const [dearest, head] = [names(), view.frame().split("\n")[2]];
  expect(dearest.slice(0, 3)).toEqual(["github", "built-in", "memory"]);
  await view.setSnapshot(sampleSnapshot({ entries: chose("off", "tbox.mcp@github") }));
  expect(names()).toEqual(dearest);
  expect(view.frame().split("\n")[2]).not.toBe(head);
  view.press(ctrl("r"), ctrl("r"), ctrl("r"));
  expect(names()).toEqual(dearest.toSorted());
});

test("spending comes after the first frame, reorders the rows once, and is given up when the screen closes", async () => {
  const { promise, resolve } = Promise.withResolvers();
  const spending = vi.fn(() => promise);
  const view = mount({ element: sampleScreen({}, { spending }) }, { keybindings: { "tbox.order": "ctrl+w" } });
  view.press(ctrl("w"));
  expect(view.frame()).toContain("Spent↓");
  expect(selected(view)).toMatch(/github .* … /);
  resolve(sampleSpending());
  await vi.waitFor(() => expect(selected(view)).toMatch(/built-in .* \$0\.3749 /));
  const [[signal]] = spending.mock.calls;
  expect([spending.mock.calls.length, signal.aborted]).toEqual([1, false]);
  view.dispose();
  await vi.waitFor(() => expect(signal.aborted).toBe(true));
});

test("the best step's line stays once no step is left, so that no row moves", async () => {
  let step = { command: "fold on", text: "Fold old tool results", tokens: 900, take: vi.fn() };
  const view = mount({ element: sampleScreen({}, { bestStep: () => step }) });
  const place = () => view.frame().split("\n").indexOf(selected(view));
  const before = place();
  view.press(ctrl("y"));
  expect(step.take).toHaveBeenCalledOnce();
  step = null;
  await view.setSnapshot(sampleSnapshot());
  await vi.waitFor(() => expect(view.frame()).toContain("No step would lower"));
  expect(place()).toBe(before);
});

test("Space and ? are text in a search, which selects its best match", () => {
  const view = open();
  view.press(KEY.down, ..."get_issue");
  expect(selected(view)).toContain("mcp__github__get_issue");
  view.press(" ", "?");
  expect([view.frame().includes("Search: get_issue ?"), view.intents.setTool.mock.calls]).toEqual([true, []]);
  view.press(KEY.escape, "?");
  expect(view.frame()).toMatch(/ctrl\+z +Undo/);
});

test("the other keys reach their actions, in every tab that is registered", async () => {
  const intents = { undo: vi.fn(async () => "Undone."), pickProfile: vi.fn((close) => close()) };
  const view = mount({
    element: sampleScreen({ tabs: [sampleContext(), { ...sampleContext(), name: "Third" }] }, intents),
  });
  for (const title of ["[Tools] Context Third", "Tools [Context] Third", "Tools Context [Third]"]) {
    expect(view.frame()).toContain(title);
    view.press(ctrl("z"), ctrl("t"));
  }
  expect(view.frame()).toContain("[Tools]");
  expect(intents.undo).toHaveBeenCalledTimes(3);
  view.press(ctrl("p"));
  expect(view.close).toHaveBeenCalledOnce();
});

test("the inspector is beside the list only where there is room", () => {
  const view = open();
  const headRow = () =>
    view
      .frame()
      .split("\n")
      .find((line) => line.includes("State"));
  expect(headRow()).not.toContain("─ github");
  view.resize(160);
  view.raw();
  expect(headRow()).toContain("─ github");
});

test("Esc clears the search, then closes", () => {
  const view = open();
  view.press("web", KEY.escape);
  expect([view.close.mock.calls.length, view.frame().includes("1/8")]).toEqual([0, true]);
  view.press(KEY.escape);
  expect(view.close).toHaveBeenCalledOnce();
});

test("the wheel stops at the ends, and remapped keys show in the help line", () => {
  const view = open({ keybindings: { "tui.select.down": "ctrl+n", "tbox.list.onDemand": ["ctrl+g"] } });
  view.wheel(50);
  expect(view.frame()).toContain(" 8/8 ");
  view.wheel(-50);
  view.press(KEY.down, ctrl("n"));
  expect(view.frame()).toContain(" 2/8 ");
  expect(view.frame()).toContain("enter on/off · ctrl+g on demand");
});

test("a paste is text, one past the limit is refused, and the cursor marker survives Ink", () => {
  const view = open();
  view.press("\x1b[200~wé\x07b\x1b[201~");
  expect(view.raw()).toContain(`Search: wéb${CURSOR_MARKER}`);
  view.press(`\x1b[200~${"x".repeat(LIMITS.queryChars)}\x1b[201~`);
  expect(view.frame()).toMatch(/Search: wéb +A search holds at most 2,000 characters/);
});

test("no line exceeds the width, whatever tools are called", async () => {
  const text = fc.string({
    unit: fc.constantFrom("宽", "น้ำ", "क्षि", "👨‍👩‍👧", "\x1b[2J", "\t", "\n", "a", " "),
    maxLength: 40,
  });
  await fc.assert(
    fc.property(text, text, fc.integer({ min: 40, max: 100 }), (name, description, width) => {
      const view = open({ width }, sampleSnapshot({ tools: [sampleTool(name, { description })] }));
      view.press(KEY.right, KEY.down);
      expect(Math.max(...view.frame().split("\n").map(visibleWidth))).toBeLessThanOrEqual(width);
    }),
    { seed: 4, numRuns: 25 },
  );
});

test.for([
  [{}, "<dim>○ tbox"],
  [{ entries: chose("off", "portal.learn") }, "<accent>● tbox 1 masked"],
  [{ entries: chose("off", "portal.learn"), missing: ["web_fetch"] }, "<warning>● tbox 1 masked"],
  [{ entries: chose("off", "tbox.ext@lens"), dormant: ["lens_symbols"] }, "<accent>● tbox 1 masked"],
  [{ entries: enterFocusEntries("portal.web", ["portal.web"]) }, "<success>● focus:portal.web (2)"],
  [{ entries: enterFocusEntries("portal.learn", ["portal.learn"]), missing: ["learn_site"] }, "<error>● focus:∅"],
])("the slot's glyph takes its colour from the state: %#", ([sample, expected]) => {
  const palette = { ...PLAIN_PALETTE, fg: (tone, text) => `<${tone}>${text}` };
  expect(mount({ element: <StatusSlot />, snapshot: sampleSnapshot(sample), text: true }, { palette }).frame()).toBe(
    expected,
  );
});

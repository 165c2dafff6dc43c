import { expect, test, vi } from "vitest";
import { sampleContext } from "../../stories/context/sample-context.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { sampleScreen } from "../../stories/toolsets/sample-screen.tsx";
import { mount } from "../support/view.tsx";

const read = (id, tokens, fate = undefined) => ({ id, tool: "read", subject: id, tokens, fate });
const selected = (view) => /^→.*/m.exec(view.frame())[0];

function open(reading = {}, options = {}) {
  const results = { fold: vi.fn(() => "Folded."), keep: vi.fn(() => "Kept.") };
  const tabs = [sampleContext(reading, { results })];
  return { results, ...mount({ element: sampleScreen({ tab: "Context", tabs }) }, options) };
}

test("a tool opens into its results, largest first, and a folded one stays under the cursor", async () => {
  const reading = { sent: [read("small", 100), read("large", 900)] };
  const view = open(reading);
  view.press(KEY.down, ctrl("f"));
  expect(view.frame()).toContain("Select a single tool result first.");
  view.press(KEY.right, KEY.down, ctrl("f"));
  reading.sent = [read("small", 100), read("large", 30, "folded")];
  await view.setSnapshot(sampleSnapshot());
  expect(selected(view)).toMatch(/large +folded .* 30 /);
  view.press(ctrl("k"), KEY.left);
  expect([view.results.fold.mock.calls, view.results.keep.mock.calls]).toEqual([[["large"]], [["large"]]]);
  expect(selected(view)).toContain("▸ read");
  expect(view.frame()).not.toContain("small");
});

test("the keys for a result can be remapped, and the help line follows", () => {
  const view = open({ sent: [read("a", 1)] }, { keybindings: { "tbox.result.fold": "f" } });
  view.press(KEY.down, KEY.enter, KEY.down, ctrl("f"), "f");
  expect(view.results.fold).toHaveBeenCalledOnce();
  expect(view.frame()).toContain("· f fold · ctrl+k keep whole");
});

test("a call's words stay text, on one row", () => {
  const view = open({ sent: [read("a\x1b]0;owned\x07\x1b[2J\nb", 1)] });
  view.press(KEY.down, KEY.right, KEY.down);
  expect(view.raw()).not.toMatch(/owned|\[2J/);
  expect(selected(view)).toMatch(/ a b /);
});

test("each number takes its own step", () => {
  const steps = [vi.fn(), vi.fn()];
  open({ steps }).press("2");
  expect(steps.map((step) => step.mock.calls.length)).toEqual([0, 1]);
});

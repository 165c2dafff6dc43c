import { expect, test, vi } from "vitest";
import { ToolboxCall } from "../../components/toolbox/toolbox-call.tsx";
import { ToolboxPanel } from "../../components/toolbox/toolbox-panel.tsx";
import { Refusal } from "../../src/util/refusal.ts";
import { chose, lent, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { mount } from "../support/view.tsx";

const snapshot = sampleSnapshot({
  entries: [
    ...chose("auto", "portal.web", "tbox.ext@lens", "tbox.mcp@memory"),
    lent("tbox.ext@lens", "lens_symbols"),
    lent("portal.web", "web_fetch"),
    lent("portal.web", "web_search"),
  ],
});

test("the keys end one loan, a toolset's, or all", () => {
  const onReturn = vi.fn(() => "Gave them back.");
  const view = mount({ element: <ToolboxPanel onReturn={onReturn} />, snapshot });
  view.press(KEY.enter, KEY.end, KEY.enter, ctrl("x"));
  expect(onReturn.mock.calls.map(([loans]) => loans.map(({ tool }) => tool))).toEqual([
    ["lens_symbols"],
    ["web_fetch", "web_search"],
    ["lens_symbols", "web_fetch", "web_search"],
  ]);
  expect(view.frame()).toContain("Gave them back.");

  view.press(KEY.up);
  expect(view.frame()).not.toContain("Gave them back.");
  view.press(KEY.enter);
  expect(view.frame()).toContain("Nothing here is on loan.");
  view.press(KEY.escape);
  expect(view.close).toHaveBeenCalledOnce();
});

test("a refusal shows in the panel, which stays open", () => {
  const onReturn = () => {
    throw new Refusal("Pi did not apply the change.");
  };
  const view = mount({ element: <ToolboxPanel onReturn={onReturn} />, snapshot, keys: [KEY.enter] });
  expect(view.frame()).toContain("Pi did not apply the change.");
  expect(view.close).not.toHaveBeenCalled();
});

test.each([
  [{}, "toolbox"],
  [{ action: 3, tools: [null, "a\x1b[2Jb"], toolsets: "web", ttl: "x" }, "toolbox web, ab"],
])("a call of any shape is drawn as text: %j", (args, text) => {
  expect(mount({ element: <ToolboxCall args={args} expanded={false} /> }).raw()).toBe(text);
});

test("a narrow list keeps the part of a name that tells tools apart", () => {
  const entries = [...chose("auto", "tbox.mcp@github"), lent("tbox.mcp@github", "mcp__github__create_issue")];
  const story = { element: <ToolboxPanel onReturn={vi.fn()} />, snapshot: sampleSnapshot({ entries }) };
  expect(mount(story, { width: 40 }).frame()).toMatch(/→ ◆ create_issue +8 prompts left/);
});

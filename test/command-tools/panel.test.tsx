import { expect, test, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { CommandTools } from "../../components/command-tools/command-tools.tsx";
import { BUSY_REPORT } from "../../stories/command-tools/command-tools.stories.tsx";
import { ctrl, KEY } from "../../stories/story.ts";
import { mount } from "../support/view.tsx";

function open() {
  const reports = createStore(() => BUSY_REPORT);
  const stop = vi.fn();
  return { reports, stop, view: mount({ element: <CommandTools reports={reports} stop={stop} /> }) };
}

test("stops the job under the cursor, and follows the report", () => {
  const { view, stop, reports } = open();
  view.press(KEY.down, ctrl("x"), KEY.up, ctrl("x"));
  expect(stop.mock.calls).toEqual([["npm_script-3fa9c210"]]);
  reports.setState({ jobs: [] });
  view.press(KEY.home);
  expect(view.frame()).not.toContain("running");
});

test("returns from an entry to the same search and row", () => {
  const { view } = open();
  view.press("lint", KEY.down);
  const list = view.frame();
  view.press(KEY.enter, "x", KEY.up);
  view.wheel(-1);
  expect(view.frame()).toMatch(/^─ lint ─+ shadowed/);
  view.press(KEY.escape);
  expect(view.frame()).toBe(list);
  expect(view.close).not.toHaveBeenCalled();
  view.press(KEY.escape, KEY.escape);
  expect(view.close).toHaveBeenCalledOnce();
});

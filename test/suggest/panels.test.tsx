import { expect, test, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { Reading } from "../../components/common/reading.tsx";
import { Suggest } from "../../components/suggest/suggest.tsx";
import { chose, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { sampleUsage } from "../../stories/suggest/sample-usage.ts";
import { mount } from "../support/view.tsx";

function open() {
  const applied = [];
  const onApply = (ticked) => applied.push(ticked.map(({ id, cut }) => `${id} ${cut}`));
  return { applied, ...mount({ element: <Suggest usage={sampleUsage(9, { task_add: 1 })} onApply={onApply} /> }) };
}

test("applies nothing that was not ticked and then applied", () => {
  const view = open();
  view.press(ctrl("s"));
  expect(view.frame()).toContain("Nothing is ticked yet.");
  view.press(ctrl("a"), KEY.escape);
  expect(view.close).toHaveBeenCalledOnce();
  expect(view.applied).toEqual([]);
});

test("ticks by row and by search, and drops a tick whose toolset went off meanwhile", async () => {
  const view = open();
  view.press(" ", KEY.down, KEY.tab, "task_list", KEY.tab);
  expect(view.frame()).toContain("Only a whole toolset, or a skill, can go on demand.");
  view.press(KEY.enter, KEY.escape, "portal", ctrl("a"));
  await view.setSnapshot(sampleSnapshot({ entries: chose("off", "tbox.mcp@github") }));
  view.press(ctrl("s"));
  expect(view.applied).toEqual([["tbox.mcp@memory auto", "portal.web off", "portal.learn off", "task_list off"]]);
  expect(view.close).toHaveBeenCalledOnce();
});

test("the progress bar follows the reading and closes when it ends", async () => {
  const progress = createStore(() => ({ filesDone: 0, files: 4, bytesDone: 0, bytes: 100 }));
  const { promise, resolve } = Promise.withResolvers();
  const view = mount({ element: <Reading title="/tbox suggest" progress={progress} finished={promise} /> });
  progress.setState({ filesDone: 3, bytesDone: 75 });
  await vi.waitFor(() => expect(view.frame()).toMatch(/75%\n 3 of 4 files/));
  expect(view.close).not.toHaveBeenCalled();
  resolve();
  await vi.waitFor(() => expect(view.close).toHaveBeenCalledOnce());
});

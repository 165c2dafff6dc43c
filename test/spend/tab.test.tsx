import { Text } from "ink";
import { expect, test, vi } from "vitest";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { Refusal } from "../../src/util/refusal.ts";
import { SAMPLE_BASIS, sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { explorerOn, sampleMonth, sampleSource, sampleSpend } from "../../stories/spend/sample-spend.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { sampleScreen } from "../../stories/toolsets/sample-screen.tsx";
import { CLAUDE } from "../support/model/claude.ts";
import { mount } from "../support/view.tsx";
import { until } from "../support/wait.ts";

const MONTH = sampleMonth(8);
const SOURCE = await sampleSource(MONTH);

function open({ source = SOURCE, intents, ...options } = {}) {
  const element = sampleScreen({ tab: "Spend", tabs: [sampleSpend(explorerOn(source), intents)] });
  const view = mount({ element, snapshot: sampleSnapshot({ basis: SAMPLE_BASIS }) }, { height: 30, ...options });
  const shows = (text) =>
    until(
      () => view.frame().match(text),
      () => `${text} in\n${view.frame()}`,
    );
  return { ...view, shows };
}

function Records({ onBack }) {
  useKeymap([{ binding: KEYS.cancel, run: onBack }]);
  return <Text>The records</Text>;
}

test("Enter leads down to Blackbox, and Esc back up to the rows that were opened", async () => {
  const recordsView = vi.fn(async () => Records);
  const view = open({ intents: { recordsView } });
  await view.shows(/\[Parts\]/);
  view.press(KEY.right, KEY.down);
  const [, session] = await view.shows(/→ (\d\d-\d\d \d\d:\d\d) {2}\w/);
  view.press(KEY.enter);
  await view.shows(new RegExp(`› ${session}.*\\[Prompts\\]`, "s"));
  view.press(KEY.right, KEY.down, KEY.down);
  const [result] = await view.shows(/→ (read|bash) .*/);
  view.press(KEY.enter);
  await view.shows(/The records/);
  const [{ path, entry }] = recordsView.mock.calls[0];
  const lines = MONTH.find(([{ id }]) => path === `${id}.jsonl`);
  expect(result).toContain(`→ ${lines.find(({ id }) => id === entry).message.toolName} `);
  view.press(KEY.escape);
  expect(view.frame()).toContain(result);
  view.press(KEY.escape);
  await view.shows(new RegExp(`\\[Sessions\\].*→ ${session}`, "s"));
  expect(view.close).not.toHaveBeenCalled();
  view.press(KEY.escape);
  expect(view.close).toHaveBeenCalled();
});

test("keys, also remapped ones, change the period and the scope, and another tab loses no place", async () => {
  const read = vi.fn(SOURCE.read);
  const view = open({ source: { ...SOURCE, read }, keybindings: { "tbox.spend.period": "w" } });
  await view.shows(/Last 30 days, all projects · 8 sessions/);
  view.press("p", KEY.left, "w");
  await view.shows(/Last 7 days, all projects · 2 sessions.*\[Days\].*w period/s);
  view.press("s");
  await view.shows(/Last 7 days, this project ·/);
  view.press(ctrl("t"), ctrl("t"));
  await view.shows(/Last 7 days, this project ·/);
  expect(read.mock.calls.map(([{ period, scope }]) => `${period.word} ${scope}`)).toEqual([
    "30d all",
    "7d all",
    "7d project",
  ]);
});

test("a key takes its step and says how to take it back, or why it cannot", async () => {
  const deedFor = ({ command }) => {
    if (command !== "fold on") throw new Refusal("Select that model first.");
    return async () => "Folding is on.";
  };
  const view = open({ intents: { deedFor } });
  await view.shows(/1 .* Fold old tool results/);
  view.press("1");
  await view.shows(/Ran \/tbox fold on\. To take it back: \/tbox fold off\. Folding is on\./);
  view.press("2");
  await view.shows(/Select that model first\./);
});

test("a step that is done keeps its key, so a second press takes no other, and Ctrl+Z takes it back", async () => {
  const setFolding = (fold) => async () => {
    await view.setSnapshot(sampleSnapshot({ basis: SAMPLE_BASIS, globalSettings: { tbox: { fold } } }));
    return `Folding is ${fold ? "on" : "off"}.`;
  };
  const deedFor = vi.fn(() => setFolding(true));
  const view = open({ intents: { deedFor, undoFor: () => setFolding(false) } });
  const [second] = await view.shows(/^ 2 .*/m);
  expect(view.frame()).not.toContain("ctrl+z");
  view.press("1");
  await view.shows(/✓ .* Fold old tool results.*ctrl\+z take it back/s);
  view.press("1");
  await view.shows(/That step is done\./);
  expect(deedFor).toHaveBeenCalledOnce();
  expect(view.frame()).toContain(second);
  view.press(ctrl("z"));
  await view.shows(/Folding is off\..* 1 [^\n]* Fold old tool results/s);
});

test("? shows this tab's keys, and tokens with no price are pointed to", async () => {
  const free = { ...CLAUDE, id: "local", cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };
  const view = open({ source: await sampleSource([MONTH[0], sampleMonth(2, { model: free })[1]]) });
  await view.shows(/\d+[kM] tokens had no price\. Open their model under Models/);
  view.press("?");
  expect(view.frame()).toMatch(/p +The next period/);
  expect(view.frame()).not.toMatch(/Typing searches|on demand, or back on/);
});

test("leaving the tab ends the reading, and coming back starts it again", async () => {
  const signals = [];
  const view = open({ source: { ...SOURCE, read: (_query, signal) => new Promise(() => signals.push(signal)) } });
  await view.shows(/Reading sessions….*esc cancel/s);
  view.press(ctrl("t"), ctrl("t"));
  await until(
    () => signals.length === 2,
    () => "a second reading",
  );
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  view.press(KEY.escape);
  expect(view.close).toHaveBeenCalled();
});

test("what a session holds stays text", async () => {
  const [lines] = sampleMonth(1, { requests: 3, project: "/p\x1b[2Jq" });
  lines[2].message.content[0].text = "Hello \x1b]0;title\x07there";
  const view = open({ source: await sampleSource([lines]) });
  await view.shows(/\[Parts\]/);
  view.press(KEY.right);
  await view.shows(/Hello there +pq/);
  expect(view.raw()).not.toMatch(/2J|title/);
});

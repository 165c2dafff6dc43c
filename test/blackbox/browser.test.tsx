import { initTheme } from "@earendil-works/pi-coding-agent";
import { CURSOR_MARKER, getCapabilities, setCapabilities, visibleWidth } from "@earendil-works/pi-tui";
import { expect, onTestFinished, test, vi } from "vitest";
import { Browser } from "../../components/blackbox/browser.tsx";
import { markdownLines } from "../../components/blackbox/markdown-lines.ts";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { readBackwards } from "../../src/features/blackbox/records/build.ts";
import { branchOf, ran, SAMPLE_SESSION, said } from "../../stories/blackbox/sample-session.ts";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";
import { ctrl, KEY } from "../../stories/story.ts";
import { mount } from "../support/view.tsx";
import { until } from "../support/wait.ts";

function browse(entries, query = "", options = {}) {
  const onExport = vi.fn();
  const read = () => readBackwards(branchOf(entries), sampleSnapshot().catalog);
  const element = (
    <Browser read={read} query={query} grammars={() => []} results={{ fateOf: () => undefined }} onExport={onExport} />
  );
  return { ...mount({ element }, options), onExport };
}
const numbers = Array.from({ length: 100 }, (_, at) => `line ${at + 1}.`).join("\n");

test.for([
  [40, 14],
  [54, 12],
  [120, 40],
])("every screen is exactly as tall as a viewport of %i by %i", ([width, height]) => {
  const view = browse([...SAMPLE_SESSION, ran("bash", { command: "日本語".repeat(30) }, numbers)], "", {
    width,
    height,
  });
  for (const key of [
    KEY.up,
    KEY.enter,
    ctrl("l"),
    "zz",
    KEY.escape,
    KEY.escape,
    KEY.down,
    KEY.enter,
    KEY.escape,
    "zz",
  ]) {
    view.press(key);
    const lines = view.frame().split("\n");
    expect(lines).toHaveLength(height);
    expect(lines.at(-1)).toContain("esc");
    expect(Math.max(...lines.map(visibleWidth))).toBe(width);
  }
});

test("a record scrolls within its bounds, and the list behind it stays where it was", () => {
  const view = browse([said("user", "first"), ran("read", { path: "a.txt" }, numbers), said("user", "last")]);
  const after = (...keys) => {
    view.press(...keys);
    return /(\d+)–\d+\/102/.exec(view.frame())[1];
  };
  view.wheel(2);
  expect([KEY.enter, KEY.down, KEY.pageDown, KEY.end, KEY.pageUp, KEY.home].map((key) => after(key))).toEqual([
    "1",
    "2",
    "21",
    "84",
    "65",
    "1",
  ]);
  view.wheel(500);
  expect([after("x"), after("\x1b[1;5H"), after("\x1b[1;5F"), after(ctrl("l"), KEY.down, KEY.escape)]).toEqual([
    "84",
    "1",
    "84",
    "84",
  ]);
  view.press(KEY.escape);
  expect(view.frame()).toMatch(/→.*read a\.txt/);
  expect(view.close).not.toHaveBeenCalled();
  view.press(KEY.escape);
  expect(view.close).toHaveBeenCalledOnce();
});

test("Home and End edit the query, Tab completes it, and Ctrl+X exports its matches oldest first", () => {
  const view = browse(SAMPLE_SESSION, "e");
  view.press(KEY.home, "t", KEY.end, "st stat", KEY.tab);
  expect(view.frame()).toContain("Search: test status:failed");
  view.press("zz", ctrl("x"), KEY.enter);
  expect(view.frame()).toContain("No record matches.");
  expect(view.onExport).not.toHaveBeenCalled();

  view.press(ctrl("u"), "kind:test", ctrl("x"));
  const records = [{ title: "npm test -- session" }, { title: "$ npx vitest run" }];
  expect(view.onExport.mock.calls).toMatchObject([[{ query: "kind:test", records }]]);
  expect(view.close).toHaveBeenCalledOnce();
});

test("Pi gets the input's cursor where it moves to, though nothing else changes", () => {
  const view = browse(SAMPLE_SESSION, "npm");
  view.press(KEY.left);
  expect(view.raw()).toContain(`Search: np${CURSOR_MARKER}`);
});

test("a language holds for one record's output until Automatic is chosen", () => {
  const run = ran("bash", { command: "cat **a**" }, "**bold**");
  const view = browse([run, run]);
  const isRendered = (...keys) => {
    view.press(...keys);
    expect(view.frame()).toContain("│ cat **a**");
    return !view.frame().includes("**bold**");
  };
  expect(isRendered(KEY.enter, ctrl("l"), "md", KEY.escape)).toBe(false);
  expect(isRendered(ctrl("l"), "md", KEY.enter)).toBe(true);
  expect(isRendered(KEY.escape, KEY.down, KEY.enter)).toBe(false);
  expect(isRendered(KEY.escape, KEY.up, KEY.enter)).toBe(true);
  expect(isRendered(ctrl("l"), "auto", KEY.enter)).toBe(false);
});

test("Pi's keybindings move the list", () => {
  const view = browse(SAMPLE_SESSION, "", { keybindings: { "tui.select.down": "ctrl+n" } });
  view.press(ctrl("n"), ctrl("n"), KEY.down);
  expect(view.frame()).toContain(" 4/15 ");
});

test("Markdown cannot spell a control, and links only to the web", () => {
  initTheme("dark");
  const before = getCapabilities();
  setCapabilities({ ...before, hyperlinks: true });
  onTestFinished(() => setCapabilities(before));
  const text = "&#27;]0;title&#7; &#x202e; [odd](pi-marker:c) [web](https://example.com/)";
  const drawn = markdownLines(text, 200, { ...PLAIN_PALETTE }).join("\n");
  expect(drawn).toContain("\x1b]8;;https://example.com/");
  for (const unwanted of ["\x1b]0", "\u202e", "\x1b]8;;pi-marker"]) expect(drawn).not.toContain(unwanted);
});

const titlesIn = (view) => [...view.frame().matchAll(/(?:prompt|tool|edit) {3,}(\S+ \S+)/g)].map(([, title]) => title);

test("records stand under their prompt with their size, also in a search, or the largest first", () => {
  const read = (path, chars) => ran("read", { path }, "x".repeat(chars));
  const view = browse([
    said("user", "first ask"),
    read("a.txt", 12_000),
    read("b.txt", 10),
    said("user", "second ask"),
    read("c.txt", 900),
  ]);
  expect(titlesIn(view)).toEqual(["second ask", "read c.txt", "first ask", "read b.txt", "read a.txt"]);
  expect(view.frame()).toMatch(/read a.txt +12k\n/);
  view.press(ctrl("r"));
  expect(titlesIn(view).slice(0, 2)).toEqual(["read a.txt", "read c.txt"]);
  view.press(ctrl("r"), "b.txt");
  expect(titlesIn(view)).toEqual(["first ask", "read b.txt"]);
});

test("an edit opens as a diff, which no search reads", () => {
  const entries = [ran("edit", { path: "a.ts", edits: [{ oldText: "before", newText: "after" }] }, "Done.")];
  const view = browse(entries);
  view.press(KEY.enter);
  expect(view.frame()).toMatch(/-before .*\n.*\+after/);
  expect(browse(entries, "after").frame()).toContain("0 of 1");
});

test("the newest are drawn before a long branch is read, and an export waits for all", async () => {
  const reads = Array.from({ length: 700 }, (_, at) => ran("read", { path: `${at}.txt` }, "text"));
  const entries = [said("user", "one ask"), ...reads];
  const [view, hasty] = [browse(entries), browse(entries)];
  expect([view.frame().includes("reading…"), titlesIn(view).slice(0, 2)]).toEqual([true, ["one ask", "read 699.txt"]]);
  hasty.press(ctrl("x"));
  expect(hasty.onExport.mock.calls[0][0].records).toHaveLength(701);
  await until(() => view.frame().includes("701 records"));
  expect(view.frame()).toContain(" 2/701 ");
});

const log = (count) => Array.from({ length: count }, (_, at) => `ok ${at + 1}.`).join("\n");

test("a long record opens at its match, and Enter goes round the matches", () => {
  const output = `${log(2_000)}\nrefused once\n${log(2_000)}\nrefused twice\n${log(2_000)}`;
  const view = browse([ran("bash", { command: "make" }, output)], "make REFUSED");
  const after = (key) => {
    view.press(key);
    return /refused \w+|│ make/.exec(view.frame())?.[0];
  };
  expect([KEY.enter, KEY.enter, KEY.enter, KEY.enter].map(after)).toEqual([
    "refused once",
    "refused twice",
    "│ make",
    "refused once",
  ]);
});

test.for([
  ["an output", (text) => ran("bash", { command: "make" }, text)],
  ["a heredoc", (text) => ran("bash", { command: `python3 <<PY\n${text}\nPY` }, "")],
  ["a code block", (text) => said("assistant", `~~~\n${text}\n~~~`)],
  ["a diff", (text) => ran("edit", { path: "a" }, "Done.", { details: { diff: text } })],
])("paging through %s shows every line", ([, entriesOf]) => {
  initTheme("dark");
  const view = browse([entriesOf(log(2_000))], "", { height: 100, palette: { ...PLAIN_PALETTE } });
  const seen = new Set();
  view.press(KEY.enter);
  for (let page = 0; page < 22; page++) {
    for (const [line] of view.frame().matchAll(/^[ │]+ok \d+\.(?=[ │]*$)/gm)) seen.add(line.replace(/^[ │]+/, ""));
    view.press(KEY.pageDown);
  }
  expect([...seen].join("\n")).toBe(log(2_000));
  expect(view.frame()).toContain(" 100% ");
});

test.for([
  ["a wrap splits", ran("bash", { command: "make" }, `${log(900)}\n${"-".repeat(70)}NEEDLE${"-".repeat(70)}`)],
  [
    "lies where a long line is cut in pieces",
    ran("bash", { command: "make" }, `${"-".repeat(5_997)}NEEDLE${"-".repeat(9_000)}`),
  ],
  ["follows wide letters", ran("bash", { command: "make" }, `${log(900)}\n\t日本語 NEEDLE 😀`)],
  ["Markdown would hide", said("assistant", `${log(900)}\n\n[unused]: https://example.com/NEEDLE\n\nThe end.`)],
])("a record opens at a marked match that %s", ([, entries]) => {
  const palette = { ...PLAIN_PALETTE, underline: (text) => `\x1b[4m${text}\x1b[24m` };
  const view = browse([entries], "needle", { palette });
  view.press(KEY.enter);
  const marked = view.raw().split("\x1b[4m").slice(1);
  expect(marked.map((rest) => rest.split("\x1b")[0]).join("")).toBe("NEEDLE");
});

test("a search that outlasts its key says so, and ends with the cursor on the match", async () => {
  const large = ran("read", { path: "large.txt" }, "needl ".repeat(200_000));
  const view = browse([said("user", "one ask"), ran("read", { path: "old.txt" }, "needle"), ...Array(20).fill(large)]);
  await until(() => view.frame().includes("22 records"));
  // Each look at the clock finds the turn over, however fast the machine is.
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
  view.press("needle");
  clock.mockRestore();
  expect(view.frame()).toContain("searching…");
  expect(view.frame()).not.toContain("No record matches");
  await until(() => view.frame().includes("1 of 22 records"));
  expect(view.frame()).toMatch(/→.*read old\.txt/);
});

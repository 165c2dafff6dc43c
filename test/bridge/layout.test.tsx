import { visibleWidth } from "@earendil-works/pi-tui";
import { Box, Text } from "ink";
import { render } from "ink-testing-library";
import { useState } from "react";
import { expect, onTestFinished, test } from "vitest";
import { paint, strong, toned } from "../../components/common/line.ts";
import { Lines } from "../../components/common/lines.tsx";
import { Panel, useBodyHeight } from "../../components/common/panel.tsx";
import { RowWindow } from "../../components/common/row-window.tsx";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useWindow } from "../../hooks/use-window.ts";
import { cellsOf } from "../../stories/pictures/cells.ts";
import { KEY } from "../../stories/story.ts";
import { mount } from "../support/view.tsx";

const RED = "#ff0000";
const BLUE = "#0000ff";
const palette = {
  ...PLAIN_PALETTE,
  fg: (tone, text) => (tone === "error" ? `\x1b[38;2;255;0;0m${text}\x1b[39m` : text),
  bg: (_tone, text) => `\x1b[48;2;0;0;255m${text}\x1b[49m`,
  bold: (text) => `\x1b[1m${text}\x1b[22m`,
};
const onScreen = (frame) => cellsOf(frame.split("\n"), 40, { foreground: "", background: "" });

const LINES = [["plain"], [toned("error", "宽字符"), " and ", strong("bold")], [], ["far too long for a narrow box"]];
const red = <Text>{palette.fg("error", "red")}</Text>;

test.for(
  Object.entries({
    padding: (lines) => <Box padding={2}>{lines}</Box>,
    "a border that cuts": (lines) => (
      <Box borderStyle="round" width={15}>
        {lines}
      </Box>
    ),
    "text on both sides": (lines) => (
      <Box>
        {red}
        {lines}
        {red}
      </Box>
    ),
    "two panes": (lines) => (
      <Box>
        <Box width="50%">{lines}</Box>
        <Box width="50%">{lines}</Box>
      </Box>
    ),
    "the right edge": (lines) => <Box justifyContent="flex-end">{lines}</Box>,
    "a hidden box": (lines) => (
      <Box flexDirection="column">
        <Box display="none">{lines}</Box>
        {red}
      </Box>
    ),
    "a box scrolled sideways": (lines) => (
      <Box borderStyle="single" width={12} overflow="hidden" contentOffsetX={2}>
        <Box flexShrink={0} width={30}>
          {lines}
        </Box>
      </Box>
    ),
    "a scrolled box": (lines) => (
      <Box borderStyle="single" height={4} overflow="hidden" contentOffsetY={1} alignItems="flex-start">
        {lines}
      </Box>
    ),
  }),
)("Lines draws what Ink's own Text does: %s", async ([, around]) => {
  const text = <Text wrap="truncate-end">{LINES.map((line) => paint(line, palette)).join("\n")}</Text>;
  const tree = (lines) => (
    <Box width={40} flexDirection="column">
      {around(lines)}
    </Box>
  );
  const ink = render(tree(text));
  onTestFinished(() => ink.unmount());
  const view = mount({ element: tree(<Lines lines={LINES} />) }, { width: 40, palette });
  expect(await onScreen(view.raw())).toEqual(await onScreen(ink.lastFrame()));
});

const NAMES = Array.from({ length: 5_000 }, (_, at) => `工具_${at}_with_a_long_name`);

function Pane({ window }) {
  const cells = (name) => [[toned("error", name)], ["on"]];
  return (
    <Box width="50%" borderStyle="round" paddingX={1}>
      <RowWindow rows={NAMES} window={window} columns={[{ grows: true }, {}]} cells={cells} whenEmpty="" />
    </Box>
  );
}

function Screen() {
  const height = useBodyHeight() - 3;
  const [left, right] = [useWindow(NAMES.length, height), useWindow(NAMES.length, height)];
  const hints = useKeymap([
    ...right.actions,
    { binding: { id: "next", keys: ["tab"] }, label: "the next tab", run: () => {} },
    { binding: { id: "close", keys: ["escape"] }, label: "close it all", run: () => {} },
  ]);
  return (
    <Panel title="Screen" position={right.position} hints={hints}>
      <Box columnGap={2} paddingLeft={1}>
        <Text>{palette.bold("Tools")}</Text>
        <Text>Context</Text>
      </Box>
      <Box>
        <Pane window={left} />
        <Pane window={right} />
      </Box>
    </Panel>
  );
}

test("tabs and two long lists side by side, each with its own cursor and width", async () => {
  const view = mount({ element: <Screen />, keys: [KEY.end, KEY.up] }, { width: 40, height: 10, palette });
  expect(view.frame().split("\n")).toEqual([
    "─ Screen ───────────────────────────────",
    " Tools  Context",
    "╭──────────────────╮╭──────────────────╮",
    "│ → 工具_0_w…  on  ││   工具_499…  on  │",
    "│   工具_1_w…  on  ││ → 工具_499…  on  │",
    "│   工具_2_w…  on  ││   工具_499…  on  │",
    "╰──────────────────╯╰──────────────────╯",
    "──────────────────────────── 4999/5000 ─",
    " ↑↓ move · tab the next tab",
    " esc close it all",
  ]);
  const rows = await onScreen(view.raw());
  const textWhere = (row, holds) => rows[row].flatMap((cell) => (holds(cell) ? cell.text : [])).join("");
  expect([3, 4, 5].map((row) => textWhere(row, ({ background }) => background === BLUE))).toEqual([
    "→ 工具_0_w…  on ",
    "→ 工具_499…  on ",
    "",
  ]);
  expect(textWhere(4, ({ foreground }) => foreground === RED)).toBe("工具_1_w…工具_499…");
});

test("the body gets the rows that the help line leaves, at once and at any width", () => {
  const view = mount({ element: <Screen /> }, { height: 12 });
  for (const width of [80, 20, 46, 47, 160]) {
    view.resize(width);
    const lines = view.frame().split("\n");
    expect([lines.length, Math.max(...lines.map(visibleWidth))]).toEqual([12, width]);
  }
});

function Moving() {
  const [side, setSide] = useState("flex-start");
  useKeymap([], () => setSide("flex-end"));
  return (
    <Box justifyContent={side}>
      <Text>here</Text>
    </Box>
  );
}

test("a Text that moves to the right, or whose terminal grows, stays where Ink put it", () => {
  const view = mount({ element: <Moving />, keys: ["x"] }, { width: 10 });
  expect(view.raw()).toBe("here".padStart(10));
  view.resize(30);
  expect(view.raw()).toBe("here".padStart(30));
});

test("one-shot text is laid out too, and is neither wrapped nor cut", () => {
  const long = "word ".repeat(100).trim();
  const element = (
    <Box paddingLeft={2} columnGap={1}>
      <Box borderStyle="single">
        <Lines lines={[["宽"], ["b"]]} />
      </Box>
      <Text>text</Text>
      <Lines lines={[[long], [long]]} />
    </Box>
  );
  expect(mount({ element, text: true }).raw()).toBe(`  ┌──┐ text ${long}\n  │宽│      ${long}\n  │b │\n  └──┘`);
});

test("in one-shot text, a box that takes a share of the width is as wide as its content", () => {
  const element = (
    <Box width="100%">
      <Box width="50%" borderStyle="single">
        <Lines lines={[["left"]]} />
      </Box>
      <Box flexBasis="50%">
        <Text>right</Text>
      </Box>
    </Box>
  );
  expect(mount({ element, text: true }).raw()).toBe("┌────┐right\n│left│\n└────┘");
});

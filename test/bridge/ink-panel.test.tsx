import { Text } from "ink";
import { useState } from "react";
import { expect, onTestFinished, test, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { Lines } from "../../components/common/lines.tsx";
import { useEnvironment } from "../../hooks/environment.ts";
import { PLAIN_PALETTE } from "../../hooks/palette.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { InkPanel } from "../../src/bridge/ink-panel.tsx";
import { sampleSnapshot } from "../../stories/sample-snapshot.ts";

function unpaintable() {
  throw new Error("from painting");
}

function Counter() {
  const [count, setCount] = useState(0);
  const { palette } = useEnvironment();
  useKeymap([], (data) => {
    if (data === "k") throw new Error("from a key");
    setCount({ r: -1, p: -2 }[data] ?? count + 1);
  });
  if (count === -1) throw new Error("from a render");
  if (count === -2) return <Lines lines={unpaintable} />;
  return <Text>{palette.bold(`count ${count}`)}</Text>;
}

function open(palette = PLAIN_PALETTE) {
  const host = { store: createStore(() => sampleSnapshot()), palette, keysOf: () => [], height: () => 10 };
  const fail = vi.fn();
  const panel = new InkPanel(<Counter />, { ...host, requestRender: vi.fn(), close: vi.fn(), fail });
  onTestFinished(() => panel.dispose());
  return { panel, fail };
}

test("every key of a burst counts, even before the first render", () => {
  const { panel } = open();
  for (const key of "aaaaa") panel.handleInput(key);
  expect(panel.render(40)).toEqual(["count 5"]);
});

test.for([
  ["k", "from a key"],
  ["r", "from a render"],
  ["p", "from painting"],
])("a throw closes the panel and never reaches Pi: %s", async ([key, message]) => {
  const { panel, fail } = open();
  panel.render(40);
  panel.handleInput(key);
  panel.render(30);
  await vi.waitFor(() => expect(fail).toHaveBeenCalledWith(new Error(message)));
});

test("a theme that changed in place is painted again", () => {
  let mark = "dark";
  const { panel } = open({ ...PLAIN_PALETTE, bold: (text) => `${mark} ${text}` });
  expect(panel.render(40)).toEqual(["dark count 0"]);
  mark = "light";
  panel.invalidate();
  expect(panel.render(40)).toEqual(["light count 0"]);
});

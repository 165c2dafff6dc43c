import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui";
import { type DOMElement, measureElement } from "ink";
import type { ViewEnvironment } from "../../hooks/environment.ts";

export type PlacedLine = readonly [x: number, y: number, text: string];

/** Ends the colour or link that a cut left open. */
const RESET = "\x1b[0m\x1b]8;;\x07";

/** The lines of each `Lines` under a node, where Ink put their boxes, less the rows that a box hides or scrolls off. */
export function placedLines(node: DOMElement, painters: ViewEnvironment["painters"]): PlacedLine[] {
  const { display, overflowY, contentOffsetY = 0 } = node.style;
  if (display === "none") return [];
  const painter = painters.get(node);
  if (painter) {
    const { x, y, width } = measureElement(node);
    return painter(width).map((text, row) => [x, y + row, text]);
  }
  const inside = node.childNodes
    .flatMap((child) => (child.nodeName === "ink-box" ? placedLines(child, painters) : []))
    .map(([x, y, text]): PlacedLine => [x, y - contentOffsetY, text]);
  if (overflowY !== "hidden") return inside;
  const { y, clientHeight } = measureElement(node);
  const top = y + (node.style.borderStyle && node.style.borderTop !== false ? 1 : 0);
  return inside.filter(([, row]) => row >= top && row < top + clientHeight);
}

/** The rows of Ink's frame with the lines painted over them. */
export function paintLines(frame: string, lines: readonly PlacedLine[]): string[] {
  const rows = frame.split("\n");
  for (const [x, y, text] of lines) {
    const row = rows[y];
    if (row === undefined) continue;
    const before = sliceByColumn(row, 0, x, true);
    const after = row && sliceByColumn(row, x + visibleWidth(text), Infinity);
    const gap = " ".repeat(Math.max(0, x - visibleWidth(before)));
    rows[y] = `${before}${before.includes("\x1b") ? RESET : ""}${gap}${text}${after}`.trimEnd();
  }
  return rows;
}

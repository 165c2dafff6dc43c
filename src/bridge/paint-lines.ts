import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui";
import { type DOMElement, measureElement } from "ink";
import type { ViewEnvironment } from "../../hooks/environment.ts";

export type PlacedLine = readonly [x: number, y: number, text: string];

/** The lines of each `Lines` under a node, where Ink put their boxes, less what a box hides or scrolls off. */
export function placedLines(node: DOMElement, painters: ViewEnvironment["painters"]): PlacedLine[] {
  const { display, overflowX, overflowY, contentOffsetX = 0, contentOffsetY = 0 } = node.style;
  if (display === "none") return [];
  const painter = painters.get(node);
  if (painter) {
    const { x, y, width } = measureElement(node);
    return painter(width).map((text, row) => [x, y + row, text]);
  }
  const inside = node.childNodes
    .flatMap((child) => (child.nodeName === "ink-box" ? placedLines(child, painters) : []))
    .map(([x, y, text]): PlacedLine => [x - contentOffsetX, y - contentOffsetY, text]);
  if (overflowX !== "hidden" && overflowY !== "hidden") return inside;
  const box = measureElement(node);
  const border = (side?: boolean): number => (node.style.borderStyle && side !== false ? 1 : 0);
  const [left, top] = [box.x + border(node.style.borderLeft), box.y + border(node.style.borderTop)];
  const shown = inside.filter(([, y]) => overflowY !== "hidden" || (y >= top && y < top + box.clientHeight));
  if (overflowX !== "hidden") return shown;
  return shown.map(([x, y, text]) => [Math.max(x, left), y, cut(text, left - x, left + box.clientWidth - x)]);
}

/** The rows of Ink's frame with the lines painted over them. */
export function paintLines(frame: string, lines: readonly PlacedLine[]): string[] {
  const rows = frame.split("\n");
  for (const [x, y, text] of lines) {
    const row = rows[y];
    if (row === undefined) continue;
    const before = cut(row, 0, x);
    const after = row && cut(row, x + visibleWidth(text), Infinity);
    rows[y] = `${before}${" ".repeat(Math.max(0, x - visibleWidth(before)))}${text}${after}`.trimEnd();
  }
  return rows;
}

/** The columns that Ink needs. Its time goes by the cell, and a text may run on past its canvas but must start on it. */
export function canvasFor(node: DOMElement): number {
  if (node.nodeName === "ink-text") return measureElement(node).x + 1;
  const border = node.style.borderStyle && measureElement(node);
  const children = node.childNodes.map((child) => (child.nodeName === "#text" ? 1 : canvasFor(child)));
  return Math.max(border ? border.x + border.width : 1, ...children);
}

/** Some columns of a text, with no colour or link left open. */
function cut(text: string, from: number, to: number): string {
  const width = visibleWidth(text);
  if (from <= 0 && to >= width) return text;
  const part = from < width ? sliceByColumn(text, Math.max(0, from), to - Math.max(0, from), true) : "";
  return part.includes("\x1b") ? `${part}\x1b[0m\x1b]8;;\x07` : part;
}

import { type DOMElement, measureElement, renderToString } from "ink";
import type { ComponentType } from "react";
import { ViewRoot } from "../../components/common/view-root.tsx";
import type { ViewEnvironment } from "../../hooks/environment.ts";
import { type PlacedLine, paintLines, placedLines } from "./paint-lines.ts";

const NO_TERMINAL = { live: false, height: Infinity, focused: false, keysOf: () => [], close: () => {} };

/** A view's whole text. With no `width`, no line is wrapped or cut. */
export function renderText<Props extends object>(
  Component: ComponentType<Props>,
  props: Props,
  source: Pick<ViewEnvironment, "store" | "palette">,
  width = Infinity,
): string {
  const environment: ViewEnvironment = {
    ...NO_TERMINAL,
    ...source,
    width,
    painters: new WeakMap(),
    listeners: new Set(),
  };
  let lines: PlacedLine[] = [];
  let columns = 1;
  // Read as the tree unmounts, when its layout is final and not yet freed.
  const read = (root: DOMElement) => (): void => {
    lines = placedLines(root, environment.painters);
    columns = canvasFor(root);
  };
  const tree = (
    <ViewRoot environment={environment} ref={read}>
      <Component {...props} />
    </ViewRoot>
  );
  // Ink's time goes by the cells of its canvas, and most text needs only one column of it.
  const narrow = renderToString(tree, { columns });
  return paintLines(columns > 1 ? renderToString(tree, { columns }) : narrow, lines).join("\n");
}

/** Text may run on past the canvas, but must start on it. */
function canvasFor(node: DOMElement): number {
  const { x, width } = measureElement(node);
  if (node.nodeName === "ink-text") return x + 1;
  const children = node.childNodes.map((child) => (child.nodeName === "#text" ? 1 : canvasFor(child)));
  return Math.max(node.style.borderStyle ? x + width : 1, ...children);
}

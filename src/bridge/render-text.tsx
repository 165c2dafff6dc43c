import { type DOMElement, renderToString } from "ink";
import type { ComponentType } from "react";
import { ViewRoot } from "../../components/common/view-root.tsx";
import type { ViewEnvironment } from "../../hooks/environment.ts";
import { canvasFor, type PlacedLine, paintLines, placedLines } from "./paint-lines.ts";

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
  const narrow = renderToString(tree, { columns });
  return paintLines(columns > 1 ? renderToString(tree, { columns }) : narrow, lines).join("\n");
}

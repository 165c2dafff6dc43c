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
  const read = (root: DOMElement): (() => void) => {
    if (width === Infinity && dropShares(root)) root.parentNode?.onComputeLayout?.();
    // As the tree unmounts, when its layout is final and not yet freed.
    return () => {
      lines = placedLines(root, environment.painters);
      columns = canvasFor(root);
    };
  };
  const tree = (
    <ViewRoot environment={environment} ref={read}>
      <Component {...props} />
    </ViewRoot>
  );
  const narrow = renderToString(tree, { columns });
  return paintLines(columns > 1 ? renderToString(tree, { columns }) : narrow, lines).join("\n");
}

/** Unbounded text has no width to take a share of, so such a box is as wide as its content. Says whether any was. */
function dropShares({ style, yogaNode, childNodes }: DOMElement): boolean {
  const hasShare = [style.width, style.flexBasis].some((size) => typeof size === "string");
  if (hasShare) {
    yogaNode?.setWidthAuto();
    yogaNode?.setFlexBasisAuto();
  }
  return childNodes.filter((child) => child.nodeName === "ink-box" && dropShares(child)).length > 0 || hasShare;
}

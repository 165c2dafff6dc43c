import { renderToString } from "ink";
import type { ComponentType } from "react";
import { ViewRoot } from "../../components/common/view-root.tsx";
import { textEnvironment, type ViewEnvironment } from "../../hooks/environment.ts";

/** Ink fills a cell for each column of each row, and lets longer lines run on. So a narrow canvas is a fast one. */
const CANVAS_COLUMNS = 8;

/** A view's whole text. With no `width`, no line is wrapped or cut. */
export function renderText<Props extends object>(
  Component: ComponentType<Props>,
  props: Props,
  source: Pick<ViewEnvironment, "store" | "palette">,
  width = Infinity,
): string {
  return renderToString(
    <ViewRoot environment={{ ...textEnvironment(source), width }}>
      <Component {...props} />
    </ViewRoot>,
    { columns: CANVAS_COLUMNS },
  );
}

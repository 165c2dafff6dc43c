import { renderToString } from "ink";
import type { ComponentType } from "react";
import { ViewRoot } from "../../components/common/view-root.tsx";
import { textEnvironment, type ViewEnvironment } from "../../hooks/environment.ts";
import { CANVAS_COLUMNS, Cloakroom } from "./cloakroom.ts";

/** A view's whole text. With no `width`, no line is wrapped or cut. */
export function renderText<Props extends object>(
  Component: ComponentType<Props>,
  props: Props,
  source: Pick<ViewEnvironment, "store" | "palette">,
  width = Infinity,
): string {
  const cloakroom = new Cloakroom();
  const frame = renderToString(
    <ViewRoot environment={{ ...textEnvironment(source), width, cloakroom }}>
      <Component {...props} />
    </ViewRoot>,
    { columns: CANVAS_COLUMNS },
  );
  return cloakroom.redeem(frame).join("\n");
}

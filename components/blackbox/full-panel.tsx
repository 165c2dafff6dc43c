import type { ComponentProps, ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { hintLines } from "../common/key-hints.ts";
import { Panel } from "../common/panel.tsx";

/** A panel exactly as tall as the viewport, so that its footer is at the bottom and no transcript shows. */
export function FullPanel(props: Omit<ComponentProps<typeof Panel>, "bodyHeight">): ReactElement {
  const { width, height } = useEnvironment();
  return <Panel {...props} bodyHeight={Math.max(1, height - 2 - hintLines(props.hints, width).length)} />;
}

import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useScroll } from "../../hooks/use-window.ts";
import { inset, type Line } from "./line.ts";
import { Lines } from "./lines.tsx";
import { Panel, useBodyHeight } from "./panel.tsx";

interface ScrollPanelProps {
  readonly title: string;
  readonly summary?: Line;
  readonly lines: readonly Line[];
}

/** A report to read: it scrolls in the terminal, and is printed whole elsewhere. */
export function ScrollPanel({ title, summary, lines }: ScrollPanelProps): ReactElement {
  const { close } = useEnvironment();
  const { start, end, position, actions } = useScroll(lines.length, useBodyHeight(24));
  const hints = useKeymap([...actions, { binding: KEYS.cancel, run: close, label: "close" }]);
  return (
    <Panel title={title} summary={summary} position={position} hints={hints}>
      <Lines lines={inset(lines.slice(start, end))} />
    </Panel>
  );
}

/** The columns that a `ScrollPanel` has for each line. */
export function useReportWidth(): number {
  return useEnvironment().width - 2;
}

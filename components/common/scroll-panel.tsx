import type { ReactElement } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useScroll } from "../../hooks/use-window.ts";
import type { Line } from "./line.ts";
import { Lines } from "./lines.tsx";
import { Panel, useBodyHeight } from "./panel.tsx";

interface ScrollPanelProps {
  readonly title: string;
  readonly summary?: Line;
  readonly lines: readonly Line[];
  /** In place of closing the view. */
  readonly onClose?: () => void;
}

/** A report to read: it scrolls in the terminal, and is printed whole elsewhere. */
export function ScrollPanel({ title, summary, lines, onClose }: ScrollPanelProps): ReactElement {
  const { close } = useEnvironment();
  const { start, end, position, actions } = useScroll(lines.length, useBodyHeight());
  const hints = useKeymap([...actions, { binding: KEYS.cancel, run: onClose ?? close, label: "close" }]);
  return (
    <Panel title={title} summary={summary} position={position} hints={hints}>
      <Lines marginLeft={1} lines={lines.slice(start, end)} />
    </Panel>
  );
}

/** The columns that a `ScrollPanel` has for each line. */
export function useReportWidth(): number {
  return useEnvironment().width - 2;
}

import { Box } from "ink";
import type { ReactElement, ReactNode } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import type { Hint } from "../../hooks/use-keymap.ts";
import { hintLines } from "./key-hints.ts";
import { type Line, strong, toned } from "./line.ts";
import { Lines } from "./lines.tsx";
import { Rule } from "./rule.tsx";

interface PanelProps {
  readonly title: string;
  /** Set into the top rule, at the right. */
  readonly summary?: Line;
  /** Set into the bottom rule, such as `3/40`. */
  readonly position?: string;
  readonly hints: readonly Hint[];
  /** Keeps the body this tall, so that the footer holds still while the content changes. */
  readonly bodyHeight?: number;
  readonly children: ReactNode;
}

/** The frame of every view: title, body, position and keys. In one-shot text, the title and the body. */
export function Panel({ title, summary, position, hints, bodyHeight, children }: PanelProps): ReactElement {
  const { live, width } = useEnvironment();
  return (
    <>
      <Rule left={[strong(title, "accent")]} right={summary} />
      <Box flexDirection="column" flexShrink={0} minHeight={live ? bodyHeight : undefined}>
        {children}
      </Box>
      {live && <Rule right={position === undefined ? [] : [toned("muted", position)]} />}
      {live && <Lines lines={hintLines(hints, width)} />}
    </>
  );
}

/** The rows that a panel has for its body, given about how many columns its help line takes unbroken. */
export function useBodyHeight(helpColumns = 40): number {
  const { height, width } = useEnvironment();
  const helpRows = helpColumns <= width ? 1 : Math.ceil(helpColumns / Math.max(12, width - 10));
  return Math.max(1, height - 2 - helpRows);
}

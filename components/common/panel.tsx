import { Box } from "ink";
import { type ReactElement, type ReactNode, use } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import type { Hint } from "../../hooks/use-keymap.ts";
import { HelpLine, HelpRowsContext } from "./help-line.tsx";
import { type Line, strong, toned } from "./line.ts";
import { Rule } from "./rule.tsx";

interface PanelProps {
  /** A line where it is more than a name, such as a row of tabs. */
  readonly title: string | Line;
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
  const { live } = useEnvironment();
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Rule left={typeof title === "string" ? [strong(title, "accent")] : title} right={summary} />
      <Box flexDirection="column" minHeight={live ? bodyHeight : undefined}>
        {children}
      </Box>
      {live && <Rule right={position === undefined ? [] : [toned("muted", position)]} />}
      {live && <HelpLine hints={hints} />}
    </Box>
  );
}

/** The rows that a panel's two rules and its help line leave for the body. */
export function useBodyHeight(): number {
  const [helpRows] = use(HelpRowsContext);
  return Math.max(1, useEnvironment().height - 2 - helpRows);
}

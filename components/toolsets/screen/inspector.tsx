import { Box } from "ink";
import type { ReactElement } from "react";
import { useMemo, useState } from "react";
import { useKeymap } from "../../../hooks/use-keymap.ts";
import type { Outcome } from "../../../hooks/use-outcome.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import type { Spending } from "../../../src/features/toolsets/screen/spending.ts";
import { clipped, strong, toned, wrapped } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Rule } from "../../common/rule.tsx";
import type { Row } from "../list/rows.ts";
import { inspect } from "./inspection.ts";
import { SCREEN_KEYS } from "./keys.ts";
import { costFields } from "./row-cost.ts";

interface InspectorProps {
  readonly row: Row | undefined;
  readonly title: string;
  readonly spending: Spending | undefined;
  /** How the last key turned out, which goes first. */
  readonly outcome: Outcome | undefined;
  readonly width: number;
  /** Its rule included. */
  readonly height: number;
}

export function Inspector({ row, title, spending, outcome, width, height }: InspectorProps): ReactElement {
  const snapshot = useSnapshot();
  const facts = useMemo(
    () => (row ? inspect(snapshot, row, costFields(snapshot, row, spending), width - 2) : []),
    [snapshot, row, spending, width],
  );
  const lines = [...(outcome ? wrapped(outcome.text, width - 2, { tone: outcome.tone }) : []), ...facts];
  const [scrolled, setScrolled] = useState({ title, outcome, by: 0 });
  const room = height - 1;
  const last = Math.max(0, lines.length - room);
  const start = scrolled.title === title && scrolled.outcome === outcome ? Math.min(scrolled.by, last) : 0;
  const scroll = (by: number) => (): void =>
    setScrolled({ title, outcome, by: Math.max(0, Math.min(last, start + by)) });
  const [more] = useKeymap([
    { binding: SCREEN_KEYS.inspectorUp, run: scroll(1 - Math.max(2, room)) },
    { binding: SCREEN_KEYS.inspectorDown, run: scroll(Math.max(2, room) - 1), label: "more" },
  ]);
  return (
    <Box flexDirection="column" width={width} flexShrink={0}>
      <Rule
        left={title ? clipped([strong(title)], width - 4) : []}
        right={more && start < last ? [toned("dim", `${more.keys} more`)] : []}
      />
      <Lines marginLeft={1} height={room} lines={lines.slice(start)} />
    </Box>
  );
}

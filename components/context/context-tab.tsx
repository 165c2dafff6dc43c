import type { ComponentType, ReactElement } from "react";
import { useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS, STEP_KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useOutcome } from "../../hooks/use-outcome.ts";
import { useSelector } from "../../hooks/use-selector.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { ContextIntents } from "../../src/features/context/intents.ts";
import { abridged, strong } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { withCursor } from "../common/list-lines.ts";
import { outcomeLines } from "../common/outcome-lines.ts";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { resultKeys } from "../common/result-keys.ts";
import { Rule } from "../common/rule.tsx";
import { useReportWidth } from "../common/scroll-panel.tsx";
import { section } from "../common/sections.ts";
import type { TabFrame } from "../common/tab.ts";
import { rowLines, scaleOf } from "./cells.ts";
import { headingLines, lossLines, SESSION_HEADING, stepLines, totalLines } from "./context-lines.ts";
import { rowsOf } from "./rows.ts";
import { useTree } from "./use-tree.ts";

const FEWEST_ROWS = 2;
const ROWS_BESIDE_TOTALS = 4;

export function contextTab(intents: ContextIntents): ComponentType<TabFrame> {
  return (frame) => <ContextTab frame={frame} intents={intents} />;
}

function ContextTab({ frame, intents }: { readonly frame: TabFrame; readonly intents: ContextIntents }): ReactElement {
  const { close, keysOf } = useEnvironment();
  const width = useReportWidth();
  const body = useBodyHeight();
  const { report, sent, steps } = useSelector(intents.read);
  const { rows, setOpen } = useTree(useMemo(() => rowsOf(report, sent), [report, sent]));
  const scale = useMemo(() => scaleOf(rows, report.total.tokens), [rows, report]);
  // The lost caches follow the rows, and the cursor passes over them to scroll.
  const losses = useMemo(() => lossLines(report, width - 1), [report, width]);

  const [outcome, attempt] = useOutcome(undefined, frame.said);
  const said = outcomeLines(outcome, width, body);
  // In a small terminal the session's totals join the rows first, then the heading gives way, and then the steps.
  const spare = body - frame.headRows - said.length - FEWEST_ROWS - 1;
  const stepKeys = STEP_KEYS.map((binding) => keysOf(binding)[0]);
  const offers = abridged(stepLines(report, width, stepKeys), Math.max(1, spare), width);
  const heading = abridged(headingLines(report, width), spare - offers.length, width);
  const room = body - frame.headRows - heading.length - said.length - offers.length - 1;
  const totals = totalLines(report, width);
  const isPinned = totals.length > 0 && room - totals.length - 1 >= ROWS_BESIDE_TOTALS;
  const below = [...(isPinned ? [] : section(SESSION_HEADING, totals)), ...losses];
  const tail = below.length > 0 ? [[], ...below] : [];
  const height = Math.max(1, room - (isPinned ? totals.length + 1 : 0));
  const window = useWindow(rows.length + tail.length, height);
  const { cursor, start, end, position, actions, moveTo } = window;
  const row = rows[cursor];

  const closeRow = (): void => {
    const at = row?.isOpen ? cursor : rows.findLastIndex(({ depth }, at) => at < cursor && depth < (row?.depth ?? 0));
    const closed = rows[at];
    if (!closed) return;
    setOpen(closed, false);
    moveTo(at);
  };
  const hints = useKeymap([
    ...actions.map(({ binding, run }) => ({ binding, run })),
    { binding: KEYS.close, run: closeRow, label: "open" },
    { binding: KEYS.open, run: () => row && setOpen(row, true), label: "open" },
    { binding: KEYS.confirm, run: () => row && setOpen(row, !row.isOpen) },
    ...resultKeys(intents.results, row?.result?.id, attempt),
    ...STEP_KEYS.flatMap((binding, at) => {
      const step = steps[at];
      return step ? { binding, run: attempt(() => step(close)), label: "take that step" } : [];
    }),
    ...frame.keys(attempt),
  ]);

  const lines = withCursor(rowLines(rows.slice(start, end), scale, width - 1), rows.length, tail, window);
  return (
    <Panel title={frame.title} summary={frame.summary} position={position} hints={hints} bodyHeight={body}>
      {frame.head}
      <Lines marginLeft={1} lines={heading} />
      <Lines height={height} lines={() => lines} selected={cursor - start} />
      <Lines marginLeft={1} lines={said} />
      {isPinned && <Rule left={[strong(SESSION_HEADING)]} />}
      {isPinned && <Lines marginLeft={1} lines={totals} />}
      <Rule left={[strong("What would save most")]} />
      <Lines marginLeft={1} lines={offers} />
    </Panel>
  );
}

import { Box } from "ink";
import type { ComponentType, ReactElement } from "react";
import { useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useOutcome } from "../../hooks/use-outcome.ts";
import { useSelector } from "../../hooks/use-selector.ts";
import { useScroll } from "../../hooks/use-window.ts";
import type { ContextIntents } from "../../src/features/context/intents.ts";
import { abridged, strong, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { Rule } from "../common/rule.tsx";
import { useReportWidth } from "../common/scroll-panel.tsx";
import type { TabFrame } from "../common/tab.ts";
import { contextLines, stepLines } from "./context-lines.ts";
import { STEP_KEYS } from "./keys.ts";

export function contextTab(intents: ContextIntents): ComponentType<TabFrame> {
  return (frame) => <ContextTab frame={frame} intents={intents} />;
}

function ContextTab({ frame, intents }: { readonly frame: TabFrame; readonly intents: ContextIntents }): ReactElement {
  const { close, keysOf } = useEnvironment();
  const width = useReportWidth();
  const body = useBodyHeight();
  const { report, steps } = useSelector(intents.read);
  const lines = useMemo(() => contextLines(report, width), [report, width]);
  const [outcome, attempt] = useOutcome(undefined, frame.said);
  const said = outcome ? wrapped(outcome.text.replaceAll("\n", " · "), width, { tone: outcome.tone }) : [];
  const stepKeys = STEP_KEYS.map((binding) => keysOf(binding)[0]);
  const foot = [...abridged(said, Math.floor(body / 4), width), ...stepLines(report, width, stepKeys)];
  const height = Math.max(1, body - frame.headRows - foot.length - 2);
  const { start, end, position, actions } = useScroll(lines.length, height);
  const hints = useKeymap([
    ...actions,
    ...STEP_KEYS.flatMap((binding, at) => {
      const step = steps[at];
      return step ? { binding, run: attempt(() => step(close)), label: "take that step" } : [];
    }),
    ...frame.keys(attempt),
  ]);
  return (
    <Panel title={frame.title} summary={frame.summary} position={position} hints={hints} bodyHeight={body}>
      {frame.head}
      <Box marginTop={1} flexDirection="column">
        <Lines marginLeft={1} height={height} lines={lines.slice(start, end)} />
      </Box>
      <Rule left={[strong("What would save most")]} />
      <Lines marginLeft={1} lines={foot} />
    </Panel>
  );
}

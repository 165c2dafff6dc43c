import { Box } from "ink";
import type { ReactElement } from "react";
import { useMemo } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { KEYS } from "../../../hooks/keys.ts";
import { useKeymap } from "../../../hooks/use-keymap.ts";
import { useOutcome } from "../../../hooks/use-outcome.ts";
import { useSelector, useSnapshot } from "../../../hooks/use-selector.ts";
import { useScroll } from "../../../hooks/use-window.ts";
import { abridged, strong, wrapped } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Panel, useBodyHeight } from "../../common/panel.tsx";
import { Rule } from "../../common/rule.tsx";
import { useReportWidth } from "../../common/scroll-panel.tsx";
import { contextLines, stepLines } from "../context/context-lines.ts";
import { HEAD_ROWS, Head, stateLine, tabsLine } from "./head.tsx";
import { SCREEN_KEYS } from "./keys.ts";
import type { TabProps } from "./use-screen-actions.ts";
import { useScreenActions } from "./use-screen-actions.ts";

const STEP_KEYS = [SCREEN_KEYS.firstStep, SCREEN_KEYS.secondStep];

export function ContextTab(props: TabProps): ReactElement {
  const { facts, intents, onTab, onKeys } = props;
  const { close, keysOf, width: whole } = useEnvironment();
  const [snapshot, width, body] = [useSnapshot(), useReportWidth(), useBodyHeight()];
  const report = useSelector(intents.context);
  const lines = useMemo(() => contextLines(report, width), [report, width]);
  const [outcome, attempt] = useOutcome();
  const said = outcome ? wrapped(outcome.text.replaceAll("\n", " · "), width, { tone: outcome.tone }) : [];
  const steps = [
    ...abridged(said, Math.floor(body / 4), width),
    ...stepLines(
      report,
      width,
      STEP_KEYS.map((binding) => keysOf(binding)[0]),
    ),
  ];
  const height = Math.max(1, body - HEAD_ROWS - steps.length - 2);
  const { start, end, position, actions } = useScroll(lines.length, height);
  const hints = useKeymap([
    ...actions,
    ...STEP_KEYS.flatMap((binding, at) => {
      const step = report.steps[at];
      return step ? { binding, run: attempt(() => intents.ask(step.command)), label: "take that step" } : [];
    }),
    ...useScreenActions(props, attempt),
    { binding: SCREEN_KEYS.tab, run: onTab, label: "tools" },
    { binding: SCREEN_KEYS.keys, run: onKeys, label: "keys" },
    { binding: KEYS.cancel, run: close, label: "close" },
  ]);
  const summary = useMemo(() => stateLine(snapshot, facts, whole), [snapshot, facts, whole]);
  return (
    <Panel title={tabsLine("context")} summary={summary} position={position} hints={hints} bodyHeight={body}>
      <Head facts={facts} />
      <Box marginTop={1} flexDirection="column">
        <Lines marginLeft={1} height={height} lines={lines.slice(start, end)} />
      </Box>
      <Rule left={[strong("What would save most")]} />
      <Lines marginLeft={1} lines={steps} />
    </Panel>
  );
}

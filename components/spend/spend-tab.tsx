import { type ComponentType, type ReactElement, useEffect, useState, useSyncExternalStore } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { type KeyAction, useKeymap } from "../../hooks/use-keymap.ts";
import { useOutcome } from "../../hooks/use-outcome.ts";
import type { ExplorerState } from "../../src/features/spend/explorer.ts";
import type { SpendIntents } from "../../src/features/spend/intents.ts";
import { Layer } from "../common/layer.tsx";
import { abridged, type Line, strong, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { outcomeLines } from "../common/outcome-lines.ts";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { progressLines } from "../common/progress-lines.ts";
import { useReportWidth } from "../common/scroll-panel.tsx";
import type { TabFrame } from "../common/tab.ts";
import { SPEND_KEYS, sharedKeys } from "./keys.ts";
import { LevelView } from "./level-view.tsx";
import { describeNothing, describeQuery, leftOutLines } from "./spend-lines.ts";

type InnerView = Awaited<ReturnType<SpendIntents["recordsView"]>>;

interface TabProps {
  readonly frame: TabFrame;
  readonly intents: SpendIntents;
}

export function spendTab(intents: SpendIntents): ComponentType<TabFrame> {
  return (frame) => <SpendTab frame={frame} intents={intents} />;
}

function SpendTab({ frame, intents }: TabProps): ReactElement {
  const { explorer } = intents;
  const state = useSyncExternalStore(explorer.store.subscribe, explorer.store.getState);
  const [inner, setInner] = useState<{ View: InnerView }>();
  useEffect(() => {
    explorer.start();
    return () => explorer.stop();
  }, [explorer]);

  const queryKeys: KeyAction[] = [
    { binding: SPEND_KEYS.period, run: () => explorer.nextPeriod(), label: "period" },
    { binding: SPEND_KEYS.scope, run: () => explorer.nextScope(), label: "scope" },
  ];
  const place = state.places.at(-1);
  if (!place?.level.tally.sessions) return <NoLevel frame={frame} state={state} queryKeys={queryKeys} />;
  const shared = { frame, intents, state, place, queryKeys };
  return (
    <>
      <Layer onTop={!inner}>
        <LevelView {...shared} onInner={(View) => setInner({ View })} />
      </Layer>
      {inner && <inner.View onBack={() => setInner(undefined)} />}
    </>
  );
}

interface NoLevelProps extends Pick<TabProps, "frame"> {
  readonly state: ExplorerState;
  readonly queryKeys: readonly KeyAction[];
}

/** While the sessions are read, and where they give nothing. */
function NoLevel({ frame, state: { query, places, progress, problem }, queryKeys }: NoLevelProps): ReactElement {
  const { close } = useEnvironment();
  const width = useReportWidth();
  const body = useBodyHeight();
  const [outcome, attempt] = useOutcome(undefined, frame.said);
  const level = places.at(-1)?.level;
  const isReading = !level && !problem;
  const hints = useKeymap([
    ...queryKeys,
    ...sharedKeys(frame, attempt).filter(({ binding }) => !isReading || binding !== KEYS.cancel),
    ...(isReading ? [{ binding: KEYS.cancel, run: close, label: "cancel" }] : []),
  ]);
  const told = (): Line[] => {
    if (level) return [...wrapped(describeNothing(query), width), ...leftOutLines(level, width)];
    return problem
      ? wrapped(problem, width, { tone: "error" })
      : [["Reading sessions…"], ...progressLines(progress, width)];
  };
  const lines = [[strong(describeQuery(query))], ...told(), ...outcomeLines(outcome, width, body)];
  return (
    <Panel title={frame.title} hints={hints} bodyHeight={body}>
      {frame.switches}
      <Lines marginLeft={1} lines={abridged(lines, body - 1, width)} />
    </Panel>
  );
}

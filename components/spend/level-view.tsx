import { type ReactElement, useEffect, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS, STEP_KEYS } from "../../hooks/keys.ts";
import { type KeyAction, useKeymap } from "../../hooks/use-keymap.ts";
import { useOutcome } from "../../hooks/use-outcome.ts";
import { useSnapshot } from "../../hooks/use-selector.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { ExplorerState, Place } from "../../src/features/spend/explorer.ts";
import type { SpendIntents } from "../../src/features/spend/intents.ts";
import type { Row } from "../../src/features/spend/rows.ts";
import { savedIn } from "../../src/features/spend/saved.ts";
import { unitOf } from "../../src/features/spend/tally.ts";
import { excerpt } from "../../src/util/text.ts";
import { abridged, type Line, strong, toned, widthOf } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { choicesLine, withCursor } from "../common/list-lines.ts";
import { outcomeLines } from "../common/outcome-lines.ts";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { Rule } from "../common/rule.tsx";
import { useReportWidth } from "../common/scroll-panel.tsx";
import type { TabFrame } from "../common/tab.ts";
import { LISTING_NAMES, rowLines, rowName } from "./cells.ts";
import { graphLines } from "./graph-lines.ts";
import { sharedKeys } from "./keys.ts";
import { describeQuery, headingLine, leftOutLines, SAVING_HEADING, savingLines, whatIfLines } from "./spend-lines.ts";
import { useSteps } from "./use-steps.ts";

interface LevelViewProps {
  readonly frame: TabFrame;
  readonly intents: SpendIntents;
  readonly state: ExplorerState;
  readonly place: Place;
  readonly queryKeys: readonly KeyAction[];
  readonly onInner: (view: Awaited<ReturnType<SpendIntents["recordsView"]>>) => void;
}

/** The switches, the heading, and the rule above the rows. */
const FIXED_ROWS = 3;
const FEWEST_ROWS = 3;
const NO_ROWS: readonly Row[] = [];

export function LevelView({ frame, intents, state, place, queryKeys, onInner }: LevelViewProps): ReactElement {
  const { keysOf } = useEnvironment();
  const width = useReportWidth();
  const body = useBodyHeight();
  const snapshot = useSnapshot();
  const { explorer } = intents;
  const { places, titles, query } = state;
  const { level, listing } = place;
  const { tally } = level;
  const whole = places[0]?.level.tally ?? tally;
  const rows = (listing && level.listings.get(listing)) || NO_ROWS;
  // A step's saving is not known by part, and would not be a share of the figure above it.
  const isWhole = level.filter.part === undefined;
  const [outcome, attempt] = useOutcome(level, frame.said);
  const { steps, keys } = useSteps(intents, isWhole ? tally : undefined, whole, attempt);
  const saved = useMemo(() => savedIn(tally, snapshot), [tally, snapshot]);
  // What was left out follows the rows, and the cursor passes over it to scroll.
  const tail = useMemo(() => leftOutLines(level, width - 1), [level, width]);

  // In a small terminal the graph gives way first, and then the steps.
  const said = outcomeLines(outcome, width, body);
  const spare = body - FIXED_ROWS - Number(isWhole) - said.length;
  const stepKeys = STEP_KEYS.map((binding) => keysOf(binding)[0]);
  const allOffers = [...whatIfLines(steps, tally, width, stepKeys), ...savingLines(steps, saved, level, width)];
  const offers = isWhole ? abridged(allOffers, Math.max(1, spare - FEWEST_ROWS), width) : [];
  const graphRoom = Math.max((spare - offers.length) >> 1, spare - offers.length - rows.length - tail.length);
  const graph = useMemo(
    () => graphLines(level.graph, unitOf(tally), width, graphRoom),
    [level, tally, width, graphRoom],
  );
  const height = Math.max(1, spare - offers.length - graph.length);
  const window = useWindow(rows.length + tail.length, height, `${places.length} ${listing}`, place.cursor);
  const { cursor, start, end } = window;
  const shown = useMemo(() => rows.slice(start, end), [rows, start, end]);
  useEffect(() => void explorer.name(shown), [explorer, shown]);

  const open = (): Promise<string> | undefined => {
    const row = rows[cursor];
    if (row?.narrows) explorer.open(row, cursor);
    return row?.record && intents.recordsView(row.record).then((view) => onInner(view) ?? "");
  };
  const isDeep = places.length > 1;
  const hints = useKeymap([
    ...window.actions.map(({ binding, run }) => ({ binding, run })),
    { binding: KEYS.confirm, run: attempt(open), label: "open" },
    { binding: KEYS.close, run: () => explorer.relist(-1), label: "list by" },
    { binding: KEYS.open, run: () => explorer.relist(1), label: "list by" },
    ...queryKeys,
    ...keys,
    ...sharedKeys(frame, attempt).filter(({ binding }) => !isDeep || binding !== KEYS.cancel),
    ...(isDeep ? [{ binding: KEYS.cancel, run: () => explorer.back(), label: "back" }] : []),
  ]);

  const trail = places.map(({ from }) => (from ? excerpt(rowName(from.row, titles), 40) : describeQuery(query)));
  const lines = withCursor(rowLines(shown, rows, level, titles, width - 1), rows.length, tail, window);
  return (
    <Panel title={frame.title} position={window.position} hints={hints} bodyHeight={body}>
      {frame.switches}
      <Lines marginLeft={1} lines={[headingLine(level, trail, width), ...graph]} />
      <Rule
        left={listingsLine(place, width - 3)}
        right={tail.length > 0 ? [toned("warning", "notes at the end")] : []}
      />
      <Lines height={height} lines={() => lines} selected={cursor - start} />
      <Lines marginLeft={1} lines={said} />
      {isWhole && <Rule left={[strong(SAVING_HEADING)]} />}
      <Lines marginLeft={1} lines={offers} />
    </Panel>
  );
}

/** The ways to list this level, with the present one in brackets. Where they do not all fit, only that one. */
function listingsLine({ level, listing }: Place, width: number): Line {
  const names = [...level.listings.keys()].map((each) => LISTING_NAMES[each]);
  const present = listing && LISTING_NAMES[listing];
  const all = choicesLine(names, present);
  return widthOf(all) <= width || !present ? all : choicesLine([present], present);
}

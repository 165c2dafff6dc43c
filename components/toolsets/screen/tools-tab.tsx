import { Box } from "ink";
import type { ReactElement } from "react";
import { useMemo, useState } from "react";
import type { ViewEnvironment } from "../../../hooks/environment.ts";
import { useEnvironment } from "../../../hooks/environment.ts";
import { KEYS } from "../../../hooks/keys.ts";
import { useBackground } from "../../../hooks/use-background.ts";
import { useOutcome } from "../../../hooks/use-outcome.ts";
import { useSearch } from "../../../hooks/use-search.ts";
import { useSearchKeys } from "../../../hooks/use-search-keys.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import { useTokens } from "../../../hooks/use-tokens.ts";
import { useWindow } from "../../../hooks/use-window.ts";
import type { ScreenProps } from "../../../src/features/toolsets/screen/props.ts";
import { toolboxAbsence } from "../../../src/policy/catalog.ts";
import { withShortNames } from "../../../src/policy/names.ts";
import { skillsIn } from "../../../src/policy/skills.ts";
import { highShare } from "../../../src/store/share.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { widest } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Panel, useBodyHeight } from "../../common/panel.tsx";
import { RowWindow } from "../../common/row-window.tsx";
import { SearchField } from "../../common/search-field.tsx";
import { tabulated } from "../../common/table.ts";
import { warningLines } from "../../common/warnings.ts";
import { COLUMNS, cellsOf, headCells } from "./cells.ts";
import { HEAD_ROWS, Head, stateLine, tabsLine } from "./head.tsx";
import { Inspector } from "./inspector.tsx";
import { SCREEN_KEYS } from "./keys.ts";
import { useBestStep } from "./use-best-step.ts";
import { useRowActions } from "./use-row-actions.ts";
import type { Order } from "./use-rows.ts";
import { ORDERS, useRows } from "./use-rows.ts";
import type { TabProps } from "./use-screen-actions.ts";
import { useScreenActions } from "./use-screen-actions.ts";

/** From here on the inspector stands beside the list. */
const WIDE = 110;
/** For the heading, one row, and the inspector's rule and first line. */
const LEAST_ROOM = 4;

/** It keeps its place while another tab is shown, and works nothing out meanwhile. */
export function ToolsTab(props: ScreenProps & TabProps & { readonly isShown: boolean }): ReactElement {
  const { facts, intents, filter, isShown, onTab, onKeys } = props;
  const { width, keysOf, close } = useEnvironment();
  const snapshot = useSnapshot();
  const tokensOf = useTokens();
  const spending = useBackground(isShown ? intents.spending : undefined, snapshot.history().requests);
  const body = useBodyHeight();
  const isWide = width >= WIDE;
  const search = useSearch(props.query);
  const [order, setOrder] = useState<Order>("cost");
  const found = useRows(props, search.query, order, spending, listRows(body - HEAD_ROWS - 2, isWide));
  const { listing, sections, rows, nameOf } = found;

  const advice = useMemo(() => adviceFor(snapshot, keysOf), [snapshot, keysOf]);
  const best = useBestStep(isShown ? intents.bestStep : undefined, advice.length > 0);
  const warnings = [...advice, ...listing.warnings.map((warning) => withShortNames(snapshot.catalog, warning))];
  // In a low terminal the best step gives way first, and then the warnings.
  const spare = Math.max(0, body - HEAD_ROWS - 1 - LEAST_ROOM);
  const warned = warningLines(warnings, width - 2).slice(0, Math.min(spare, Math.floor(body / 4)));
  const notes = [...best.lines.slice(0, spare - warned.length), ...warned];
  const room = Math.max(LEAST_ROOM, body - HEAD_ROWS - notes.length - 1);
  const inspectorWidth = isWide ? Math.floor(width * 0.4) : width;
  const listWidth = isWide ? width - inspectorWidth - 1 : width;
  const listHeight = listRows(room, isWide);
  const inspectorHeight = isWide ? room : Math.max(2, room - 1 - listHeight);
  const window = useWindow(rows.length, listHeight, `${order} ${search.query}`);
  const row = rows[window.cursor];

  const [outcome, attempt] = useOutcome(`${window.cursor} ${search.query}`, props.said);
  const isSearching = search.query !== "";
  const hints = useSearchKeys(
    search,
    { ...window, actions: window.actions.map(({ binding, run }) => ({ binding, run })) },
    [
      ...useRowActions(found, window, intents, attempt, isSearching),
      ...useScreenActions(props, attempt),
      { binding: SCREEN_KEYS.bestStep, run: attempt(() => best.step?.take(close)) },
      {
        binding: KEYS.order,
        run: () => setOrder(ORDERS[(ORDERS.indexOf(order) + 1) % ORDERS.length] ?? "cost"),
        label: "order",
      },
      { binding: SCREEN_KEYS.tab, run: onTab, label: "context" },
      ...(isSearching ? [] : [{ binding: SCREEN_KEYS.keys, run: onKeys, label: "keys" }]),
      // The inspector hears these itself, and the search must not.
      ...[SCREEN_KEYS.inspectorUp, SCREEN_KEYS.inspectorDown].map((binding) => ({ binding, run: () => {} })),
    ],
  );

  const most = useMemo(() => widest(sections, ({ fullChars }) => fullChars) || 1, [sections]);
  const options = { query: search.query, calls: snapshot.calls(), most, nameOf, tokensOf, spending };
  const summary = useMemo(() => stateLine(snapshot, facts, width), [snapshot, facts, width]);
  const [heads = []] = tabulated(COLUMNS, [headCells(order)], listWidth - 3);

  return (
    <Panel title={tabsLine("tools")} summary={summary} position={window.position} hints={hints} bodyHeight={body}>
      <Head facts={facts} switches={intents.switches} />
      <Lines marginLeft={1} lines={notes} />
      <SearchField search={search} placeholder={filter ? `type to search the ${filter} tools` : undefined} />
      <Box flexDirection={isWide ? "row" : "column"} columnGap={1}>
        <Box flexDirection="column" width={listWidth} flexShrink={0}>
          <Lines marginLeft={2} lines={[heads]} />
          <RowWindow
            rows={rows}
            window={window}
            columns={COLUMNS}
            cells={(each, selected) => cellsOf(each, selected, options)}
            height={listHeight}
            whenEmpty={isSearching ? "Nothing matches." : `No ${filter ? `${filter} ` : ""}tools.`}
          />
        </Box>
        <Inspector
          row={row}
          title={row ? nameOf(row) : ""}
          spending={spending}
          outcome={outcome}
          width={inspectorWidth}
          height={inspectorHeight}
        />
      </Box>
    </Panel>
  );
}

/** Of the `room` that the list shares with its heading and, unless that stands beside it, with the inspector. */
function listRows(room: number, isWide: boolean): number {
  const inspector = isWide ? 0 : Math.max(2, Math.min(12, Math.floor(room * 0.4)));
  return Math.max(1, room - 1 - inspector);
}

/** The keys that cure a window full of tools or skills. */
function adviceFor(snapshot: Snapshot, keysOf: ViewEnvironment["keysOf"]): string[] {
  const share = highShare(snapshot);
  const [all] = keysOf(SCREEN_KEYS.allOnDemand);
  const [row] = keysOf(SCREEN_KEYS.onDemand);
  const [keep] = keysOf(KEYS.save);
  if (!share || !all || !row || !keep || snapshot.ledger.focus || toolboxAbsence(snapshot.catalog)) return [];
  const cures = [
    share.of.includes("tools") && `${all} puts these tools on demand`,
    share.of.includes("skills") && skillsIn(snapshot.skills, "on").length > 0 && `${row} on skills puts them on demand`,
  ].filter(Boolean);
  return cures.length > 0 ? [`${cures.join(", ")}, and ${keep} then keeps that for new sessions.`] : [];
}

import { type ReactElement, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { useFuzzy } from "../../hooks/use-fuzzy.ts";
import { useSearch } from "../../hooks/use-search.ts";
import { useSearchKeys } from "../../hooks/use-search-keys.ts";
import { useSnapshot } from "../../hooks/use-selector.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { Advice } from "../../src/features/suggest/advice.ts";
import { keyOf, savingOf, type Ticked, tickedIn } from "../../src/features/suggest/cuts.ts";
import { describeTiming, outlookOfCuts } from "../../src/features/suggest/savings.ts";
import { totalChars } from "../../src/store/summaries.ts";
import { grouped } from "../../src/util/text.ts";
import { type Line, strong, toned, widthOf, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { RowWindow } from "../common/row-window.tsx";
import { Rule } from "../common/rule.tsx";
import { SearchField } from "../common/search-field.tsx";
import { warningLines } from "../common/warnings.ts";
import { damageWarnings, sessionsRead, TITLE } from "./notes.ts";
import { cellsOf, columnsFor, detailOf, isSuggestion, keptIn, markOf, type Row } from "./rows.ts";
import { useTicks } from "./use-ticks.ts";
import { useWording, type Wording } from "./use-wording.ts";

interface ChecklistProps {
  readonly advice: Advice;
  readonly onApply: (ticked: readonly Ticked[]) => void;
}

const MARK_WIDTH = 6;

export function Checklist({ advice, onApply }: ChecklistProps): ReactElement {
  const { width } = useEnvironment();
  const all = useMemo((): Row[] => [...advice.suggestions, ...keptIn(advice)], [advice]);
  const wording = useWording();
  const { shortened, tokensOf } = wording;
  const names = useMemo(() => all.map(({ id }) => shortened(id)), [all, shortened]);
  const search = useSearch();
  const rows = useFuzzy(all, names, search.query) ?? all;

  const snapshot = useSnapshot();
  const focus = snapshot.ledger.focus ? ["Leave focus before you apply cuts."] : [];
  const timing = [describeTiming(advice.thisSession)].filter(Boolean);
  const warnings = warningLines([...focus, ...timing, ...damageWarnings(advice, false)], width - 1);
  const room = useBodyHeight() - warnings.length - 2;
  const detailHeight = Math.max(1, Math.min(width < 76 ? 5 : 3, room - 3));
  const height = Math.max(1, Math.min(all.length, room - detailHeight));
  const window = useWindow(rows.length, height, search.query);
  const row = rows[window.cursor];
  const { ticks, ticked, notice, actions } = useTicks(advice.suggestions, rows, row, onApply);
  const hints = useSearchKeys(search, window, actions);

  const saving = tokensOf(savingOf(snapshot, ticked));
  // A few ticks re-bill as much as all of them do, and repay it more slowly.
  const outlook = useMemo(
    () =>
      ticks.size > 0 && advice.thisSession?.lowersBill
        ? outlookOfCuts(snapshot, tickedIn(advice.suggestions, ticks))
        : null,
    [snapshot, advice, ticks],
  );
  const total: Line =
    ticked.length === 0
      ? [toned("muted", `up to ${grouped(tokensOf(totalChars(advice.suggestions)))} tokens a request`)]
      : [
          toned("muted", `${grouped(ticked.length)} ticked: `),
          strong(`${saving < 0 ? "+" : "−"}${grouped(Math.abs(saving))}`, saving < 0 ? "warning" : "success"),
          toned("muted", " tokens a request"),
          ...(outlook?.lowersBill === false ? [toned("warning", ", best after /new")] : []),
        ];
  const detail = notice ? wrapped(notice.text, width - 2, { tone: notice.tone }) : detailLines(row, wording, width - 2);
  const columns = useMemo(
    () => [{ width: MARK_WIDTH }, ...columnsFor(all, wording, width - MARK_WIDTH - 5)],
    [all, wording, width],
  );
  return (
    <Panel title={TITLE} summary={sessionsRead(advice)} position={window.position} hints={hints}>
      <Lines marginLeft={1} lines={warnings} />
      <SearchField search={search} />
      <RowWindow
        rows={rows}
        window={window}
        height={height}
        whenEmpty="Nothing matches."
        columns={columns}
        cells={(each) => [
          markOf(each, isSuggestion(each) ? ticks.get(keyOf(each)) : undefined),
          ...cellsOf(each, wording, search.query),
        ]}
      />
      <Rule left={total} />
      <Lines marginLeft={1} height={detailHeight} lines={detail} />
    </Panel>
  );
}

function detailLines(row: Row | undefined, { shortened }: Wording, width: number): Line[] {
  if (!row) return [];
  const name = strong(shortened(row.id));
  const heading = [name, `  ${row.evidence}`];
  return [
    ...(widthOf(heading) <= width ? [heading] : [[name], ...wrapped(row.evidence, width)]),
    ...wrapped(shortened(detailOf(row)), width, { tone: "muted" }),
  ];
}

import { type ReactElement, useMemo, useState } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { type Binding, KEYS } from "../../hooks/keys.ts";
import { highlighted, useFuzzy } from "../../hooks/use-fuzzy.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import { useSearch } from "../../hooks/use-search.ts";
import { useSearchKeys } from "../../hooks/use-search-keys.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { Report } from "../../src/features/command-tools/report.ts";
import { Layer } from "../common/layer.tsx";
import { abridged, type Line, toned, widest, widthOf } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { RowWindow } from "../common/row-window.tsx";
import { Rule } from "../common/rule.tsx";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { SearchField } from "../common/search-field.tsx";
import { warningLines } from "../common/warnings.ts";
import { detailLines } from "./details.ts";
import { gistOf, keyOf, lookOf, placeOf, type Row, summaryOf, TITLE } from "./rows.ts";

interface DefinitionListProps {
  readonly report: Report;
  readonly all: readonly Row[];
  readonly stop: (job: string) => void;
}

const STOP: Binding = { id: "tbox.stopJob", keys: ["ctrl+x"] };
const MOST_ROWS = 10;
const MOST_DETAILS = 8;

/** The list, and over it one entry's details, however long. */
export function DefinitionList({ report, all, stop }: DefinitionListProps): ReactElement {
  const [opened, open] = useState<string>();
  const whole = all.find((row) => keyOf(row) === opened);
  const width = useReportWidth();
  const lines = useMemo(() => (whole ? detailLines(whole, width) : []), [whole, width]);
  const summary = whole && [toned(lookOf(whole).tone, lookOf(whole).word)];
  return (
    <>
      <Layer onTop={!whole}>
        <Entries {...{ report, all, stop, open }} />
      </Layer>
      {whole && <ScrollPanel title={whole.name} summary={summary} lines={lines} onClose={() => open(undefined)} />}
    </>
  );
}

/** Jobs and definitions, with the details of the one under the cursor. */
function Entries({ report, all, stop, open }: DefinitionListProps & { open: (key: string) => void }): ReactElement {
  const { width } = useEnvironment();
  const search = useSearch();
  const texts = useMemo(() => all.map((row) => `${row.name} ${lookOf(row).word}`), [all]);
  const rows = useFuzzy(all, texts, search.query) ?? all;

  const body = useBodyHeight();
  const warnings = abridged(warningLines(report.warnings, width - 2), Math.floor(body / 3), width - 1);
  const room = body - warnings.length - 2;
  const listHeight = Math.max(1, Math.min(all.length, MOST_ROWS, Math.ceil(room / 2)));
  const detailHeight = Math.max(0, Math.min(MOST_DETAILS, room - listHeight));
  const window = useWindow(rows.length, listHeight, search.query);

  const row = rows[window.cursor];
  const actions: KeyAction[] = row ? [{ binding: KEYS.confirm, run: () => open(keyOf(row)), label: "details" }] : [];
  if (row && "job" in row) actions.push({ binding: STOP, run: () => stop(row.job), label: "stop" });
  const details = row ? detailLines(row, width - 2) : [];
  const hints = useSearchKeys(search, window, actions);
  const nameWidth = Math.min(Math.floor(width * 0.4), widest(all, ({ name }) => widthOf([name])) + 2);
  const columns = [{ width: nameWidth }, { width: 9 }, { width: 7, needs: 36 }, { grows: true, needs: 54 }];
  return (
    <Panel title={TITLE} summary={summaryOf(report)} position={window.position} hints={hints}>
      <Lines marginLeft={1} lines={warnings} />
      <SearchField search={search} />
      <RowWindow
        {...{ rows, window, columns }}
        height={listHeight}
        cells={(shown) => cellsOf(shown, search.query)}
        whenEmpty="Nothing matches."
      />
      <Rule />
      <Lines marginLeft={1} height={detailHeight} lines={abridged(details, detailHeight, width - 1)} />
    </Panel>
  );
}

function cellsOf(row: Row, query: string): Line[] {
  const { glyph, word, tone } = lookOf(row);
  return [
    [toned(tone, `${glyph} `), ...highlighted(row.name, query)],
    [toned(tone, word)],
    [toned("muted", placeOf(row))],
    [toned("dim", gistOf(row))],
  ];
}

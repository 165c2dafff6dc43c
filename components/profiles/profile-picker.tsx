import type { ReactElement } from "react";
import { useCallback, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useFuzzy } from "../../hooks/use-fuzzy.ts";
import { useSearch } from "../../hooks/use-search.ts";
import { useSearchKeys } from "../../hooks/use-search-keys.ts";
import { useSelector } from "../../hooks/use-selector.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { Ignored } from "../../src/config/setting.ts";
import { reportProfiles } from "../../src/features/profiles/report.ts";
import type { Snapshot } from "../../src/store/snapshot.ts";
import { fieldLines } from "../common/fields.ts";
import type { Line } from "../common/line.ts";
import { toned } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { RowWindow } from "../common/row-window.tsx";
import { Rule } from "../common/rule.tsx";
import { ScrollPanel } from "../common/scroll-panel.tsx";
import { SearchField } from "../common/search-field.tsx";
import { tabulated } from "../common/table.ts";
import { warningLines } from "../common/warnings.ts";
import type { Row } from "./rows.ts";
import { cellsOf, columnsFor, fieldsOfRow, rowsOf } from "./rows.ts";

export interface ProfilePickerProps {
  readonly describe: (fault: Ignored) => string;
  /** With no name, to leave the profile. The picker then closes. */
  readonly onPick: (name: string | undefined, asDefault: boolean) => void;
}

const TITLE = "Profiles";
const UNIT = "tokens of tools a request";
const MOST_ROWS = 8;
const DETAIL_ROWS = 6;

export function ProfilePicker({ describe, onPick }: ProfilePickerProps): ReactElement {
  const report = useSelector(useCallback((snapshot: Snapshot) => reportProfiles(snapshot, describe), [describe]));
  const rows = useMemo(() => rowsOf(report), [report]);
  const { live } = useEnvironment();
  return live ? (
    <Picker all={rows} warnings={report.warnings} onPick={onPick} />
  ) : (
    <Listing rows={rows} warnings={report.warnings} />
  );
}

function Listing({ rows, warnings }: { rows: readonly Row[]; warnings: readonly string[] }): ReactElement {
  const table = tabulated(
    [{}, {}, {}, { align: "right" }, { align: "right" }],
    rows.map((row) => cellsOf(row)),
    Infinity,
  );
  const lines = rows.flatMap((row, at) => [
    table[at] ?? [],
    ...fieldLines(fieldsOfRow(row), Infinity, 9).map((line): Line => ["    ", ...line]),
  ]);
  const next = [
    toned("muted", "/tbox profile <name> switches, and /tbox profile save <name> makes one of the present states."),
  ];
  return (
    <ScrollPanel
      title={TITLE}
      summary={[toned("muted", UNIT)]}
      lines={[...warningLines(warnings, Infinity), ...lines, [], next]}
    />
  );
}

function Picker({
  all,
  warnings,
  onPick,
}: { all: readonly Row[]; warnings: readonly string[] } & Pick<ProfilePickerProps, "onPick">): ReactElement {
  const { width, close } = useEnvironment();
  const search = useSearch();
  const rows =
    useFuzzy(
      all,
      useMemo(() => all.map(({ label }) => label), [all]),
      search.query,
    ) ?? all;
  const body = useBodyHeight() - 2;
  const notes = warningLines(warnings, width - 2).slice(0, Math.floor(body / 4));
  const height = Math.max(1, Math.min(MOST_ROWS, all.length, body - notes.length - 2));
  const detailHeight = Math.max(1, Math.min(DETAIL_ROWS, body - notes.length - height));
  const window = useWindow(rows.length, height, search.query);
  const row = rows[window.cursor];

  const pick = (asDefault: boolean) => (): void => {
    if (!row?.preview) return;
    onPick(row.name, asDefault);
    close();
  };
  const hints = useSearchKeys(search, window, [
    { binding: KEYS.confirm, run: pick(false), label: "switch" },
    { binding: KEYS.save, run: pick(true), label: "switch, and keep for new sessions" },
  ]);
  const detail = row ? fieldLines(fieldsOfRow(row), row.preview ? Infinity : width - 2, 9) : [];

  return (
    <Panel title={TITLE} summary={[toned("muted", UNIT)]} position={window.position} hints={hints}>
      <Lines marginLeft={1} lines={notes} />
      <SearchField search={search} />
      <RowWindow
        rows={rows}
        window={window}
        height={height}
        columns={columnsFor(all, width - 3)}
        cells={(each, selected) => cellsOf(each, search.query, selected)}
        whenEmpty="No profile matches."
      />
      <Rule />
      <Lines marginLeft={1} height={detailHeight} lines={detail} />
    </Panel>
  );
}

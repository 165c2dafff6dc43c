import type { ReactElement } from "react";
import { useMemo, useState } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { Selection } from "../../src/features/blackbox/export/markdown.ts";
import { filterRecords, parseQuery } from "../../src/features/blackbox/query.ts";
import { type BlackboxRecord, isNew } from "../../src/features/blackbox/record.ts";
import type { ResultIntents } from "../../src/features/blackbox/result-intents.ts";
import { countOf, duration, emptyNote } from "../../src/features/blackbox/wording.ts";
import { localTime } from "../../src/util/text.ts";
import { type Line, toned } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { RowWindow } from "../common/row-window.tsx";
import { SearchField } from "../common/search-field.tsx";
import { sizeText, underPrompts } from "./arrange.ts";
import { BLACKBOX_KEYS, listMovement } from "./keys.ts";
import { kindCell, titleCell } from "./record-cells.ts";
import { useRecordSearch } from "./use-record-search.ts";
import type { ReadRecords } from "./use-records.ts";
import { useRecords } from "./use-records.ts";
import { useResultKeys } from "./use-result-keys.ts";

export interface Opened {
  readonly record: BlackboxRecord;
  readonly words: readonly string[];
}

export interface RecordListProps {
  readonly title: string;
  /** The entry whose record the cursor starts on. */
  readonly start?: string;
  readonly read: ReadRecords;
  readonly query: string;
  readonly results: ResultIntents;
  readonly onExport?: (matches: Selection) => void;
  readonly onOpen: (opened: Opened) => void;
}

const SUGGESTIONS_SHOWN = 30;

export function RecordList({ title, start, read, query, results, onOpen, onExport }: RecordListProps): ReactElement {
  const { records, isWhole, whole } = useRecords(read);
  const { close, width } = useEnvironment();
  const { search, words, matches, isDone, suggestions, complete } = useRecordSearch(records, query);
  const body = useBodyHeight();
  const { said, keysFor } = useResultKeys(results);
  const height = Math.max(1, body - 2 - said.length);
  const [bySize, setBySize] = useState(false);
  const rows = useMemo(
    () => (bySize ? matches.toSorted((a, b) => b.chars - a.chars) : underPrompts(matches)),
    [matches, bySize],
  );
  const startAt = useMemo(
    () => (start && search.query === "" && !bySize ? rows.findIndex(({ id }) => id === start) : -1),
    [rows, start, search.query, bySize],
  );
  const newest = rows[0] === matches[0] || bySize ? 0 : 1;
  const window = useWindow(
    rows.length,
    height,
    // The first match may be found after the key, and the cursor must then go to it.
    `${bySize} ${matches.length > 0} ${startAt >= 0} ${search.query}`,
    startAt >= 0 ? startAt : newest,
  );
  const selected = rows[window.cursor];
  const exportMatches = (): void => {
    onExport?.({ records: filterRecords(whole(), parseQuery(search.query)).reverse(), query: search.query.trim() });
    close();
  };
  const hints = useKeymap(
    [
      ...listMovement(window),
      { binding: KEYS.confirm, label: "details", run: () => selected && onOpen({ record: selected, words }) },
      ...(onExport ? [{ binding: BLACKBOX_KEYS.export, label: "export", run: () => selected && exportMatches() }] : []),
      { binding: KEYS.order, label: bySize ? "by prompt" : "largest", run: () => setBySize(!bySize) },
      ...keysFor(selected),
      { binding: BLACKBOX_KEYS.complete, run: complete },
      { binding: KEYS.cancel, label: "close", run: close },
    ],
    search.type,
  );

  const time = timeFormat(records, width);
  const columns = [
    { width: time.width, needs: 45 },
    { width: 12 },
    { grows: true },
    DURATION_COLUMN,
    { width: 5, align: "right" } as const,
  ];
  const cells = (record: BlackboxRecord, bold: boolean): Line[] => [
    [{ text: time.of(record), tone: "muted", bold }],
    kindCell(record, results.fateOf(record.id), bold),
    [!bySize && record.prompt ? "  " : "", ...titleCell(record, words, bold || record.kind === "prompt")],
    [toned("dim", duration(record.durationMs))],
    [toned("muted", sizeText(record.chars))],
  ];
  const progress = isDone ? countOf(matches.length, records.length) : "searching…";
  const summary = [toned("muted", isWhole ? progress : "reading…")];
  return (
    <Panel title={title} summary={summary} position={window.position} hints={hints} bodyHeight={body}>
      <SearchField search={search} placeholder="words and filters" />
      <Lines marginLeft={9} lines={[[toned("dim", suggestions.slice(0, SUGGESTIONS_SHOWN).join("  "))]]} />
      <RowWindow
        rows={rows}
        window={window}
        columns={columns}
        cells={cells}
        height={height}
        whenEmpty={isWhole && isDone ? emptyNote(isNew(records)) : ""}
      />
      <Lines marginLeft={1} lines={said} />
    </Panel>
  );
}

const DURATION_COLUMN = { width: 11, align: "right", needs: 96 } as const;

/** The day is shown only for a session that spans several, and the seconds only where there is room. */
function timeFormat(
  records: readonly BlackboxRecord[],
  width: number,
): { width: number; of: (record: BlackboxRecord) => string } {
  const dayOf = (record: BlackboxRecord | undefined): string => localTime(record?.time).slice(0, 10);
  const start = width >= 60 && dayOf(records[0]) !== dayOf(records.at(-1)) ? 5 : 11;
  const end = width >= 60 ? 19 : 16;
  return { width: end - start, of: ({ time }) => localTime(time).slice(start, end) };
}

import { type ReactElement, useMemo } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { useSearch } from "../../../hooks/use-search.ts";
import { useSearchKeys } from "../../../hooks/use-search-keys.ts";
import { useWindow } from "../../../hooks/use-window.ts";
import type { ListFilter } from "../../../src/features/toolsets/listing.ts";
import { totalChars } from "../../../src/store/summaries.ts";
import { grouped } from "../../../src/util/text.ts";
import { toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { Panel, useBodyHeight } from "../../common/panel.tsx";
import { RowWindow } from "../../common/row-window.tsx";
import { SearchField } from "../../common/search-field.tsx";
import { warningLines } from "../../common/warnings.ts";
import { LIST_COLUMNS, listCells } from "./cells.ts";
import { DetailArea } from "./detail-area.tsx";
import type { Section } from "./rows.ts";
import { type ListIntents, useListActions } from "./use-list-actions.ts";
import { useListRows } from "./use-list-rows.ts";

export interface ListProps {
  readonly flat: boolean;
  readonly filter: ListFilter;
  readonly intents: ListIntents;
}

/** A taller list is no easier to use, and each row costs time at every key. */
const MOST_ROWS = 24;

export function ListPanel({ flat, filter, intents }: ListProps): ReactElement {
  const { live, width } = useEnvironment();
  const search = useSearch();
  const { listing, sections, rows, unsearchedCount, setOpen } = useListRows(filter, flat, search.query);
  const body = useBodyHeight() - 1;
  const warnings = warningLines(listing.warnings, width - 2).slice(0, Math.floor(body / 4));
  const detailHeight = body >= 13 ? 6 : body >= 8 ? 4 : 2;
  const listHeight = live ? Math.min(MOST_ROWS, Math.max(1, body - warnings.length - detailHeight)) : Infinity;
  const window = useWindow(rows.length, listHeight, search.query);
  const { actions, outcome } = useListActions(rows, window, setOpen, intents, search.query);
  const hints = useSearchKeys(search, window, actions);
  const summary = useMemo(() => summaryOf(sections), [sections]);

  return (
    <Panel
      title={filter ? `Tools, ${filter}` : "Tools"}
      summary={[toned("muted", summary)]}
      position={window.position}
      hints={hints}
    >
      <SearchField search={search} />
      <Lines marginLeft={live ? 1 : 0} lines={warnings} />
      <RowWindow
        rows={rows}
        window={window}
        columns={LIST_COLUMNS}
        cells={(row, selected) => listCells(row, { query: search.query, selected, live })}
        height={Math.min(listHeight, unsearchedCount)}
        whenEmpty={search.query ? "Nothing matches." : `No ${filter ? `${filter} ` : ""}tools.`}
      />
      {live && <DetailArea row={rows[window.cursor]} outcome={outcome} height={detailHeight} />}
    </Panel>
  );
}

function summaryOf(sections: readonly Section[]): string {
  const tools = sections.flatMap((section) => section.tools);
  const active = tools.filter((tool) => tool.active);
  return `${grouped(active.length)}/${grouped(tools.length)} active · ${grouped(totalChars(active))} chars`;
}

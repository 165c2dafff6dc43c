import { Box } from "ink";
import { type ReactElement, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useFuzzy } from "../../hooks/use-fuzzy.ts";
import { useSearch } from "../../hooks/use-search.ts";
import { useSearchKeys } from "../../hooks/use-search-keys.ts";
import { useWindow } from "../../hooks/use-window.ts";
import type { GroupEdit } from "../../src/features/groups/group-edit.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { SearchField } from "../common/search-field.tsx";
import { pickerLayout } from "./picker-layout.ts";
import { changesLine, detailLine, noticeLines } from "./picker-lines.ts";
import { PickerList } from "./picker-list.tsx";
import { toolsetsOf } from "./picker-rows.ts";
import { PickerTotal } from "./picker-total.tsx";
import { usePicker } from "./use-picker.ts";

export interface PickerProps {
  readonly name: string;
  /** Undefined for a new group. */
  readonly stored: readonly string[] | undefined;
  /** The picker closes when this resolves. If it rejects, the picker shows why and keeps the draft. */
  readonly onSave: (edit: GroupEdit) => Promise<unknown>;
}

const NO_IDS: readonly string[] = [];

export function Picker({ name, stored, onSave }: PickerProps): ReactElement {
  const { width } = useEnvironment();
  const picker = usePicker(stored ?? NO_IDS, onSave);
  const { rows, checked, edit } = picker;
  const search = useSearch();
  const texts = useMemo(() => rows.map((row) => `${row.name} ${row.alias}`), [rows]);
  const shown = useFuzzy(rows, texts, search.query) ?? rows;
  const notices = noticeLines(picker.state, width);
  const layout = pickerLayout(useBodyHeight(), rows.length, notices.length);
  const window = useWindow(shown.length, layout.rows, search.query);
  const current = shown[window.cursor];

  const toggle = (): void => current && edit({ [checked.has(current.id) ? "drop" : "add"]: [current.id] });
  // An id that is missing here may matter on another machine, so only its own row drops it.
  const installed = (): string[] => toolsetsOf(shown).map(({ id }) => id);
  const actions = [
    { binding: KEYS.confirm, label: "toggle", run: toggle },
    { binding: KEYS.checkAll, label: "all", run: () => edit({ add: installed() }) },
    { binding: KEYS.clearAll, label: "none", run: () => edit({ drop: installed() }) },
    { binding: KEYS.save, label: "save", run: picker.save },
  ];
  const hints = useSearchKeys(search, window, actions, "cancel");

  return (
    <Panel title={`Group ${name}`} summary={changesLine(picker, !stored)} position={window.position} hints={hints}>
      <SearchField search={search} />
      <Box marginY={layout.spaced ? 1 : 0}>
        <PickerList picker={picker} shown={shown} query={search.query} window={window} height={layout.rows} />
      </Box>
      <Box flexDirection="column" paddingLeft={1}>
        {layout.detail && <Lines lines={[detailLine(current)]} />}
        <Lines lines={notices} height={layout.notices} />
        <PickerTotal {...picker} />
      </Box>
    </Panel>
  );
}

import { type ReactElement, useMemo } from "react";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useSearch } from "../../hooks/use-search.ts";
import { useWindow } from "../../hooks/use-window.ts";
import { type Grammar, languageChoices } from "../../src/features/blackbox/syntax/language-choices.ts";
import { plural } from "../../src/util/text.ts";
import { type Line, toned, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { RowWindow } from "../common/row-window.tsx";
import { useReportWidth } from "../common/scroll-panel.tsx";
import { SearchField } from "../common/search-field.tsx";
import { listMovement } from "./keys.ts";

export interface LanguagePickerProps {
  /** Slow the first time, so it is asked only when the picker opens. Undefined if Pi's grammars cannot be listed. */
  readonly grammars: () => readonly Grammar[] | undefined;
  readonly current: string;
  readonly onChoose: (language: string) => void;
  readonly onBack: () => void;
}

const NO_CATALOG = "The full catalog is unavailable in this Pi. Built-in hints still work.";

export function LanguagePicker({ grammars, current, onChoose, onBack }: LanguagePickerProps): ReactElement {
  const width = useReportWidth();
  const installed = useMemo(grammars, [grammars]);
  const search = useSearch();
  const choices = useMemo(() => languageChoices(installed, search.query), [installed, search.query]);
  const note = installed ? [[]] : wrapped(NO_CATALOG, width - 1, { tone: "warning" });
  const body = useBodyHeight();
  const window = useWindow(choices.length, body - 1 - note.length, search.query);
  const selected = choices[window.cursor];
  const hints = useKeymap(
    [
      ...listMovement(window),
      { binding: KEYS.confirm, label: "apply", run: () => selected && onChoose(selected.id) },
      { binding: KEYS.cancel, label: "cancel", run: onBack },
    ],
    search.type,
  );

  const columns = [{ width: Math.min(30, width - 3) }, { grows: true, needs: 50 }];
  const cells = ({ id, name, aliases }: Grammar, bold: boolean): Line[] => [
    [{ text: name, bold }, toned("success", id === current ? " ✓" : "")],
    [toned("muted", [...new Set([id, ...aliases])].filter((alias) => alias !== name.toLowerCase()).join(", "))],
  ];
  const summary = installed && [toned("muted", plural(installed.length, "grammar"))];
  return (
    <Panel title="Language" summary={summary} position={window.position} hints={hints} bodyHeight={body}>
      <SearchField search={search} placeholder="name or alias" />
      <Lines marginLeft={1} lines={note} />
      <RowWindow rows={choices} window={window} columns={columns} cells={cells} whenEmpty="No language matches." />
    </Panel>
  );
}

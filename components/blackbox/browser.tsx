import { type ReactElement, useState } from "react";
import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";
import { AUTOMATIC } from "../../src/features/blackbox/syntax/language-choices.ts";
import { Layer } from "../common/layer.tsx";
import { LanguagePicker, type LanguagePickerProps } from "./language-picker.tsx";
import { RecordDetail } from "./record-detail.tsx";
import { type Opened, RecordList, type RecordListProps } from "./record-list.tsx";

export type BrowserProps = Omit<RecordListProps, "onOpen"> & Pick<LanguagePickerProps, "grammars">;

/** The list, a record over it, and the language picker over that. */
export function Browser({ grammars, ...list }: BrowserProps): ReactElement {
  const [opened, setOpened] = useState(() => openedAtStart(list));
  const record = opened?.record;
  const [picking, setPicking] = useState(false);
  const [languages, setLanguages] = useState<ReadonlyMap<BlackboxRecord, string>>(new Map());
  const language = (record && languages.get(record)) ?? AUTOMATIC;
  const choose = (chosen: string): void => {
    if (record) setLanguages(new Map(languages).set(record, chosen));
    setPicking(false);
  };
  return (
    <>
      <Layer onTop={!record}>
        <RecordList {...list} onOpen={setOpened} />
      </Layer>
      {opened && (
        <Layer onTop={!picking}>
          <RecordDetail
            key={language}
            {...opened}
            results={list.results}
            language={language === AUTOMATIC ? undefined : language}
            onPickLanguage={() => setPicking(true)}
            onBack={() => setOpened(undefined)}
          />
        </Layer>
      )}
      {picking && (
        <LanguagePicker grammars={grammars} current={language} onChoose={choose} onBack={() => setPicking(false)} />
      )}
    </>
  );
}

/** A prompt is left closed, as what followed it is in the list. */
function openedAtStart({ start, read }: Pick<BrowserProps, "start" | "read">): Opened | undefined {
  if (start === undefined) return undefined;
  for (const slice of Iterator.from(read())) {
    const record = slice.find(({ id }) => id === start);
    if (record) return record.kind === "prompt" ? undefined : { record, words: [] };
  }
  return undefined;
}

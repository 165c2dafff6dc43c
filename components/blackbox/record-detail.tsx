import { Box } from "ink";
import { type ReactElement, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { mainMatch } from "../../src/features/blackbox/match.ts";
import { type BlackboxRecord, hasFailed } from "../../src/features/blackbox/record.ts";
import type { ResultIntents } from "../../src/features/blackbox/result-intents.ts";
import { outcomeOf } from "../../src/features/blackbox/wording.ts";
import { localTime } from "../../src/util/text.ts";
import { strong, toned } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { ONE_ROW } from "../common/rule.tsx";
import { useReportWidth } from "../common/scroll-panel.tsx";
import { BLACKBOX_KEYS } from "./keys.ts";
import { recordBlocks } from "./record-blocks.ts";
import { toneOf } from "./record-cells.ts";
import { useRecordScroll } from "./use-record-scroll.ts";
import { useResultKeys } from "./use-result-keys.ts";

interface RecordDetailProps {
  readonly record: BlackboxRecord;
  /** The search words that found it. */
  readonly words: readonly string[];
  /** The user's choice for the main section. */
  readonly language: string | undefined;
  readonly results: ResultIntents;
  readonly onPickLanguage: () => void;
  readonly onBack: () => void;
}

export function RecordDetail({
  record,
  words,
  language,
  results,
  onPickLanguage,
  onBack,
}: RecordDetailProps): ReactElement {
  const { palette } = useEnvironment();
  const width = useReportWidth();
  const blocks = useMemo(
    () => recordBlocks(record, { words, language, width, palette }),
    [record, words, language, width, palette],
  );
  const match = useMemo(() => mainMatch(record, words), [record, words]);
  const body = useBodyHeight();
  const { said, keysFor } = useResultKeys(results);
  const height = Math.max(1, body - 2 - said.length);
  const { lines, position, actions } = useRecordScroll(blocks, height, match);
  const hints = useKeymap([
    ...actions,
    { binding: BLACKBOX_KEYS.language, label: "language", run: onPickLanguage },
    ...keysFor(record),
    { binding: KEYS.cancel, label: "back", run: onBack },
  ]);

  const facts = [record.tool, ...outcomeOf({ ...record, folded: false }), results.fateOf(record.id)]
    .filter(Boolean)
    .map((fact) => toned("muted", ` · ${fact}`));
  const kind = strong(`${hasFailed(record) ? "! " : ""}${record.kind}`, toneOf(record));
  return (
    <Panel
      title="Blackbox"
      summary={[toned("muted", `entry ${record.id}`)]}
      position={position}
      hints={hints}
      bodyHeight={body}
    >
      <Box {...ONE_ROW} paddingLeft={1} marginBottom={1} justifyContent="space-between" columnGap={2}>
        <Lines lines={[[kind, ...facts]]} />
        <Lines lines={[[toned("muted", localTime(record.time)), " "]]} />
      </Box>
      <Lines marginLeft={1} height={height} lines={lines} />
      <Lines marginLeft={1} lines={said} />
    </Panel>
  );
}

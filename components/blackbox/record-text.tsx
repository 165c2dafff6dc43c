import type { ReactElement } from "react";
import { matchingLine } from "../../src/features/blackbox/match.ts";
import { parseQuery } from "../../src/features/blackbox/query.ts";
import { hasFailed } from "../../src/features/blackbox/record.ts";
import type { Report } from "../../src/features/blackbox/report.ts";
import { countOf, emptyNote } from "../../src/features/blackbox/wording.ts";
import { localTime, quoted } from "../../src/util/text.ts";
import { fitted, toned, widest, widthOf } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel } from "../common/panel.tsx";
import { kindCell } from "./record-cells.ts";

/** The latest matches by their titles, oldest first, with the matching line where a title does not show it. */
export function RecordText({
  title,
  isNew,
  query,
  total,
  matches,
  records,
}: Report & { readonly title: string }): ReactElement {
  const kindWidth = widest(records, (record) => widthOf(kindCell(record, record.folded ? "folded" : undefined)));
  const { words } = parseQuery(query);
  const lines = records.flatMap((record) => {
    const { time, id, title, status, exitCode } = record;
    const outcome = exitCode === undefined ? hasFailed(record) && status : `exit ${exitCode}`;
    const lead = [
      toned("muted", localTime(time)),
      toned("dim", `  ${id} `),
      ...fitted(kindCell(record, record.folded ? "folded" : undefined), kindWidth),
    ];
    const row = [...lead, "  ", title, toned("muted", outcome ? ` (${outcome})` : "")];
    const match = matchingLine(record, words);
    return match === undefined ? [row] : [row, [toned("muted", `    ${match}`)]];
  });
  const summary = [
    countOf(matches, total),
    query === "" ? "" : ` for ${quoted(query)}`,
    records.length < matches ? ` · the latest ${records.length}` : "",
  ];
  return (
    <Panel title={title} summary={[toned("muted", summary.join(""))]} hints={[]}>
      <Lines lines={lines.length > 0 ? lines : [[toned("muted", emptyNote(isNew))]]} />
    </Panel>
  );
}

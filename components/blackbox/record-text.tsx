import type { ReactElement } from "react";
import { hasFailed } from "../../src/features/blackbox/record.ts";
import type { Report } from "../../src/features/blackbox/report.ts";
import { countOf, emptyNote } from "../../src/features/blackbox/wording.ts";
import { localTime, quoted } from "../../src/util/text.ts";
import { fitted, toned, widest, widthOf } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel } from "../common/panel.tsx";
import { kindCell } from "./record-cells.ts";

/** The latest matches by their titles, oldest first. */
export function RecordText({ query, total, matches, records }: Report): ReactElement {
  const kindWidth = widest(records, (record) => widthOf(kindCell(record)));
  const lines = records.map((record) => {
    const { time, id, title, status, exitCode } = record;
    const outcome = exitCode === undefined ? hasFailed(record) && status : `exit ${exitCode}`;
    const lead = [toned("muted", localTime(time)), toned("dim", `  ${id} `), ...fitted(kindCell(record), kindWidth)];
    return [...lead, "  ", title, toned("muted", outcome ? ` (${outcome})` : "")];
  });
  const summary = [
    countOf(matches, total),
    query === "" ? "" : ` for ${quoted(query)}`,
    records.length < matches ? ` · the latest ${records.length}` : "",
  ];
  return (
    <Panel title="Blackbox" summary={[toned("muted", summary.join(""))]} hints={[]}>
      <Lines lines={lines.length > 0 ? lines : [[toned("muted", emptyNote(total))]]} />
    </Panel>
  );
}

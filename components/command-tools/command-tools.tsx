import { type ReactElement, useMemo, useSyncExternalStore } from "react";
import type { StoreApi } from "zustand/vanilla";
import { useEnvironment } from "../../hooks/environment.ts";
import type { Report } from "../../src/features/command-tools/report.ts";
import { type Line, strong, toned } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { warningLines } from "../common/warnings.ts";
import { DefinitionList } from "./definition-list.tsx";
import { detailLines, emptyLines } from "./details.ts";
import { lookOf, placeOf, type Row, summaryOf, TITLE } from "./rows.ts";

export interface CommandToolsProps {
  readonly reports: Pick<StoreApi<Report>, "getState" | "subscribe">;
  readonly stop: (job: string) => void;
}

export function CommandTools({ reports, stop }: CommandToolsProps): ReactElement {
  const report = useSyncExternalStore(reports.subscribe, reports.getState);
  const { live } = useEnvironment();
  const width = useReportWidth();
  const rows = useMemo(() => [...report.jobs, ...report.definitions], [report]);
  if (live && rows.length > 0) return <DefinitionList report={report} all={rows} stop={stop} />;

  const body = rows.length > 0 ? rows.flatMap((row) => entryLines(row, width)) : emptyLines(report, width);
  const lines = [...warningLines(report.warnings, width), ...body];
  return <ScrollPanel title={TITLE} summary={summaryOf(report)} lines={lines} />;
}

/** Plain text has no cursor, so every row brings its details. */
function entryLines(row: Row, width: number): Line[] {
  const { glyph, word, tone } = lookOf(row);
  const heading = [toned(tone, `${glyph} `), strong(row.name), toned(tone, `  ${word}`), `  ${placeOf(row)}`];
  return [[], heading, ...detailLines(row, width).map((line) => ["  ", ...line])];
}

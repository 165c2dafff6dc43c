import { type ReactElement, useMemo } from "react";
import { EnvironmentContext, useEnvironment } from "../../hooks/environment.ts";
import { toned } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { detailLines } from "./details.ts";
import { lookOf, type Row } from "./rows.ts";

interface WholeEntryProps {
  readonly row: Row;
  readonly back: () => void;
}

/** One row's details, however long. Closing it returns to the list. */
export function WholeEntry({ row, back }: WholeEntryProps): ReactElement {
  const environment = useEnvironment();
  const width = useReportWidth();
  const lines = useMemo(() => detailLines(row, width), [row, width]);
  const { word, tone } = lookOf(row);
  return (
    <EnvironmentContext value={{ ...environment, close: back }}>
      <ScrollPanel title={row.name} summary={[toned(tone, word)]} lines={lines} />
    </EnvironmentContext>
  );
}

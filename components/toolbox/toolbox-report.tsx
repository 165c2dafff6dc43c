import type { ReactElement } from "react";
import type { Overview } from "../../src/features/toolbox/overview.ts";
import { totalChars } from "../../src/store/summaries.ts";
import { grouped, plural } from "../../src/util/text.ts";
import { type Line, strong, toned, wrapped } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { tabulated } from "../common/table.ts";
import { cellsOf } from "./cells.ts";
import { consentRows, loanRows, type Row, toolsetRows } from "./rows.ts";
import { findingLines, verdictLine } from "./verdict.ts";

/** The toolbox with nothing to move through: as one-shot text, or when it is empty. */
export function ToolboxReport({ overview }: { readonly overview: Overview }): ReactElement {
  const width = useReportWidth();
  const [loans, consents, toolsets] = [loanRows(overview), consentRows(overview), toolsetRows(overview)];
  const table = (rows: readonly Row[]): Line[] =>
    tabulated(
      [{}, {}, { align: "right" }, { grows: true }],
      rows.map((row) => cellsOf(row, false, " chars")),
      width,
    );
  const lines = [
    ...findingLines(overview, width),
    ...(overview.closed ? wrapped(overview.closed, width) : [[toned("muted", costLine(overview))]]),
    ...(loans.length > 0 ? [[], [strong("On loan")], ...table(loans)] : []),
    ...(consents.length > 0 ? [[], [strong("May be called, though not read-only")], ...table(consents)] : []),
    ...(toolsets.length > 0 ? [[], [strong("Can be borrowed")], ...table(toolsets)] : []),
  ];
  return <ScrollPanel title="Toolbox" summary={verdictLine(overview)} lines={lines} />;
}

export function costLine({ toolsets, loans, chars, confirm }: Overview): string {
  const whole = totalChars(toolsets.flatMap(({ tools }) => tools));
  const cost = `${grouped(chars + totalChars(loans))} chars instead of ${grouped(whole)}`;
  return `${loans.length > 0 ? plural(loans.length, "loan") : "No loans"} · ${cost}${confirm ? " · asks first" : ""}`;
}

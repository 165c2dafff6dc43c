import type { ReactElement } from "react";
import { type TokensOf, useTokens } from "../../hooks/use-tokens.ts";
import type { Overview } from "../../src/features/toolbox/overview.ts";
import { totalChars } from "../../src/store/summaries.ts";
import { grouped, plural } from "../../src/util/text.ts";
import { type Line, strong, wrapped } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { tabulated } from "../common/table.ts";
import { cellsOf } from "./cells.ts";
import { consentRows, loanRows, type Row, toolsetRows } from "./rows.ts";
import { findingLines, verdictLine } from "./verdict.ts";

/** The toolbox with nothing to move through: as one-shot text, or when it is empty. */
export function ToolboxReport({ overview }: { readonly overview: Overview }): ReactElement {
  const width = useReportWidth();
  const tokensOf = useTokens();
  const loans = loanRows(overview, tokensOf);
  const consents = consentRows(overview);
  const toolsets = toolsetRows(overview, tokensOf);
  const table = (rows: readonly Row[]): Line[] =>
    tabulated(
      [{}, {}, { align: "right" }, { grows: true }],
      rows.map((row) => cellsOf(row, false, " tokens")),
      width,
    );
  const lines = [
    ...findingLines(overview, width),
    ...(overview.closed ? wrapped(overview.closed, width) : costLines(overview, tokensOf, width)),
    ...(loans.length > 0 ? [[], [strong("On loan")], ...table(loans)] : []),
    ...(consents.length > 0 ? [[], [strong("May be called, though not read-only")], ...table(consents)] : []),
    ...(toolsets.length > 0 ? [[], [strong("On demand")], ...table(toolsets)] : []),
  ];
  return <ScrollPanel title="Toolbox" summary={verdictLine(overview)} lines={lines} />;
}

export function costLines({ toolsets, loans, chars, confirm }: Overview, tokensOf: TokensOf, width: number): Line[] {
  const whole = tokensOf(totalChars(toolsets.flatMap(({ tools }) => tools)));
  const facts = [
    loans.length > 0 && plural(loans.length, "loan"),
    `${plural(tokensOf(chars + totalChars(loans)), "token")} a request instead of ${grouped(whole)}`,
    confirm && "asks first",
  ];
  return wrapped(facts.filter(Boolean).join(" · "), width, { tone: "muted" });
}

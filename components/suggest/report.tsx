import type { ReactElement } from "react";
import { useSelector } from "../../hooks/use-selector.ts";
import type { TokensOf } from "../../hooks/use-tokens.ts";
import { type Advice, FEWEST_SESSIONS } from "../../src/features/suggest/advice.ts";
import { describeTiming } from "../../src/features/suggest/savings.ts";
import { totalChars } from "../../src/store/summaries.ts";
import { selectWarnings } from "../../src/store/warnings.ts";
import { grouped, labelled, listed, plural } from "../../src/util/text.ts";
import { type Line, strong, wrapped } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { tabulated } from "../common/table.ts";
import { warningLines } from "../common/warnings.ts";
import { damageWarnings, sessionsRead, TITLE } from "./notes.ts";
import { cellsOf, columnsFor, keptIn, type Row } from "./rows.ts";
import { useWording } from "./use-wording.ts";

/** The advice to read: outside the terminal, and wherever there is nothing to tick. */
export function Report({ advice }: { readonly advice: Advice }): ReactElement {
  const width = useReportWidth();
  const wording = useWording();
  const warnings = [...useSelector(selectWarnings), ...damageWarnings(advice, true)];
  const table = (heading: string, rows: readonly Row[]): Line[] => {
    const cells = rows.map((row) => cellsOf(row, wording));
    const lines = tabulated(columnsFor(rows, wording, width), cells, width);
    return rows.length > 0 ? [[], [strong(heading)], ...lines] : [];
  };
  const lines = [
    ...warningLines(warnings, width),
    ...wrapped(verdictOf(advice, wording.tokensOf), width),
    ...table("Cut (tokens a request)", advice.suggestions),
    ...table("Keep (tokens a request)", advice.enough ? keptIn(advice) : []),
    ...stepsFor(advice).flatMap((step) => wrapped(wording.shortened(step), width, { tone: "muted" })),
  ];
  return <ScrollPanel title={TITLE} summary={sessionsRead(advice)} lines={lines} />;
}

function verdictOf({ enough, sessions, suggestions }: Advice, tokensOf: TokensOf): string {
  if (!enough) {
    return `Cannot tell yet: this project has ${plural(sessions, "session")} to go by, and it takes ${FEWEST_SESSIONS}.`;
  }
  if (suggestions.length > 0)
    return `These cuts would save ${grouped(tokensOf(totalChars(suggestions)))} tokens a request.`;
  return `Nothing to cut: what is on was called, is required, or was sent in fewer than ${FEWEST_SESSIONS} sessions.`;
}

function stepsFor({ suggestions, thisSession }: Advice): string[] {
  if (suggestions.length === 0) return [];
  const scriptOnly = suggestions.flatMap(({ id, scriptOnly }) => (scriptOnly ? `+${id}` : []));
  const lendable = suggestions.flatMap(({ id, kind, onDemand }) => (onDemand && kind === "toolset" ? `+${id}` : []));
  const gentler = `Gentler, as the model can still call them: /tbox +<toolset> auto, for ${listed(lendable)}.`;
  return [
    "",
    "Nothing was changed. Cut with /tbox +<toolset> off or /tbox tool <name> off.",
    ...(suggestions.some(({ kind }) => kind === "skill") ? ["Cut a skill with /tbox skill <name> auto, or off."] : []),
    ...(lendable.length > 0 ? [gentler] : []),
    ...[
      labelled("Only scripts reach these, so cutting them saves next to nothing", scriptOnly),
      describeTiming(thisSession),
    ].filter(Boolean),
    "A cut lasts for the session, and /tbox profile save <name> --default keeps it.",
  ];
}

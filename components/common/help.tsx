import type { ReactElement } from "react";
import { type Flag, flagUsage } from "../../src/commands/command.ts";
import { type Line, toned, wrapped } from "./line.ts";
import { ScrollPanel, useReportWidth } from "./scroll-panel.tsx";
import { spaced } from "./sections.ts";

export interface HelpProps {
  readonly title: string;
  readonly rows: readonly { readonly usage: string; readonly summary: string }[];
  readonly flags: readonly Flag[];
  readonly notes: readonly string[];
}

const WIDEST_TERM = 38;

export function Help({ title, rows, flags, notes }: HelpProps): ReactElement {
  const width = useReportWidth();
  const terms = [rows, flags.map((flag) => ({ usage: flagUsage(flag), summary: flag.summary }))];
  const column = Math.min(WIDEST_TERM, Math.max(...terms.flat().map(({ usage }) => usage.length))) + 2;
  const sections = [
    ...terms.map((section) => section.flatMap(({ usage, summary }) => definition(usage, summary, column, width))),
    notes.flatMap((note) => wrapped(note, width, { tone: "muted" })),
  ];
  return <ScrollPanel title={title} lines={spaced(sections)} />;
}

/** Side by side where there is room, else the meaning below its term. */
function definition(term: string, meaning: string, column: number, width: number): Line[] {
  const narrow = width - column < 30;
  const explained = wrapped(meaning, width, {}, " ".repeat(narrow ? 4 : column));
  if (narrow || term.length + 2 > column) return [...wrapped(term, width, { tone: "accent" }), ...explained];
  return explained.map((line, index) =>
    index === 0 ? [toned("accent", term.padEnd(column)), ...line.slice(1)] : line,
  );
}

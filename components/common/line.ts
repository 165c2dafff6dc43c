import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Palette } from "../../hooks/palette.ts";
import { safeText } from "../../src/util/text.ts";

export interface Style {
  readonly tone?: ThemeColor;
  readonly bold?: boolean;
  readonly underline?: boolean;
}

/**
 * A run of text. Whatever it holds is made harmless on the way to the screen, so views need not.
 * `styled` alone passes as it is: it is for what Pi's own renderers made of text that was already safe.
 */
export type Span = string | (Style & { readonly text: string }) | { readonly styled: string };

export type Line = readonly Span[];

/** Harmless as it is, and one column a character. */
const PLAIN = /^[ -~]*$/;

export function toned(tone: ThemeColor | undefined, text: string): Span {
  return { tone, text };
}

export function strong(text: string, tone?: ThemeColor): Span {
  return { tone, text, bold: true };
}

export function widthOf(line: Line): number {
  return line.reduce((sum, span) => sum + spanWidth(span), 0);
}

export function widest<Row>(rows: readonly Row[], measure: (row: Row) => number): number {
  return rows.reduce((most, row) => Math.max(most, measure(row)), 0);
}

/** Cuts a line that is too wide, with an ellipsis. */
export function clipped(line: Line, width: number): Line {
  if (width === Infinity || widthOf(line) <= width) return line;
  const kept: Span[] = [];
  let room = width - 1;
  for (const span of line) {
    if (room < 0) break;
    const text = textOf(span);
    const needs = visibleWidth(text);
    kept.push(needs <= room ? span : withText(span, `${sliceByColumn(text, 0, room, true)}…`));
    room -= needs;
  }
  return kept;
}

/** Exactly `width` columns wide. */
export function fitted(line: Line, width: number, align: "left" | "right" = "left"): Line {
  const needs = widthOf(line);
  const kept = needs <= width ? line : clipped(line, width);
  const padding = " ".repeat(Math.max(0, width - (kept === line ? needs : widthOf(kept))));
  return align === "left" ? [...kept, padding] : [padding, ...kept];
}

/** Prose as lines that fit. At an infinite width only its own newlines break it. */
export function wrapped(text: string, width: number, style: Style = {}, indent = ""): Line[] {
  const safe = safeText(text).replaceAll("\t", "  ");
  const lines = width === Infinity ? safe.split("\n") : wrapTextWithAnsi(safe, Math.max(1, width - indent.length));
  return lines.map((line) => [indent, { ...style, text: line }]);
}

/** At most `rows` of the lines, with an ellipsis where some are left out. */
export function abridged(lines: readonly Line[], rows: number, width: number): readonly Line[] {
  if (lines.length <= rows) return lines;
  return lines
    .slice(0, Math.max(0, rows))
    .map((line, index) => (index === rows - 1 ? clipped([...line, "…"], width) : line));
}

export function paint(line: Line, palette: Palette): string {
  return line
    .map((span) => {
      let text = textOf(span);
      if (typeof span === "string" || "styled" in span || text === "") return text;
      if (span.underline) text = palette.underline(text);
      if (span.bold) text = palette.bold(text);
      return span.tone ? palette.fg(span.tone, text) : text;
    })
    .join("");
}

function spanWidth(span: Span): number {
  const text = typeof span === "string" ? span : "text" in span ? span.text : undefined;
  return text !== undefined && PLAIN.test(text) ? text.length : visibleWidth(textOf(span));
}

function textOf(span: Span): string {
  if (typeof span !== "string" && "styled" in span) return span.styled;
  const text = typeof span === "string" ? span : span.text;
  return PLAIN.test(text) ? text : safeText(text).replace(/[\n\t]/g, " ");
}

function withText(span: Span, text: string): Span {
  if (typeof span === "string") return text;
  return "styled" in span ? { styled: `${text}\x1b[0m` } : { ...span, text };
}

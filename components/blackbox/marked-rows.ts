import { sliceByColumn, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { safeText } from "../../src/util/text.ts";
import type { Line, Span, Style } from "../common/line.ts";

export interface Row {
  readonly line: Line;
  /** The text of each match that starts in it. */
  readonly found?: readonly string[];
}

export const MATCH_STYLE: Style = { bold: true, underline: true, tone: "accent" };

/** A safe line, which may have colours, wrapped to a width. A match stays marked where a wrap splits it. */
export function markedRows(coloured: string, width: number, sought: RegExp | undefined): Row[] {
  const line = coloured.replaceAll("\t", "    ");
  const plain = safeText(line);
  const matches = sought ? [...plain.matchAll(sought)] : [];
  let end = 0;
  return wrapTextWithAnsi(line, width).map((styled): Row => {
    if (matches.length === 0) return { line: [{ styled }] };
    const text = safeText(styled);
    const start = plain.indexOf(text, end);
    end = start + text.length;
    const inRow = matches.filter(({ index, 0: word }) => index < end && index + word.length > start);
    const between = (from: number, to: number): Span => {
      const column = visibleWidth(text.slice(0, from));
      const part = sliceByColumn(styled, column, visibleWidth(text.slice(from, to)));
      return { styled: styled === text ? part : `${part}\x1b]8;;\x07\x1b[0m` };
    };
    const spans: Span[] = [];
    let drawn = 0;
    for (const { index, 0: word } of inRow) {
      const from = Math.max(0, index - start);
      const to = index + word.length - start;
      spans.push(between(drawn, from), { ...MATCH_STYLE, text: text.slice(from, to) });
      drawn = to;
    }
    const found = inRow.filter(({ index }) => index >= start).map(([word]) => word);
    return { line: [...spans, between(drawn, text.length)], found };
  });
}

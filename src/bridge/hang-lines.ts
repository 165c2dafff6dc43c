import { stripVTControlCharacters } from "node:util";
import { sliceByColumn, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";

/** Pi wraps a report to the left edge. This wraps each line first, under its second column or its own indent. */
export function hangLines(text: string, width: number): string {
  const lines = text.split("\n").flatMap((line) => {
    if (visibleWidth(line) <= width) return line;
    const plain = stripVTControlCharacters(line);
    const [label = "", margin = ""] = [/^.*? {2,}(?=\S)/, /^ *(\W )?/u].map((lead) => lead.exec(plain)?.[0]);
    const column = [label, margin].map(visibleWidth).find((columns) => columns > 0 && columns <= width / 2) ?? 0;
    const indent = Math.max(column, 2);
    const rest = wrapTextWithAnsi(sliceByColumn(line, column, visibleWidth(line)), width - indent);
    return rest.map((part, at) => (at === 0 ? sliceByColumn(line, 0, column) : " ".repeat(indent)) + part);
  });
  return lines.join("\n");
}

import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Palette } from "../../hooks/palette.ts";
import type { BlackboxRecord, Section } from "../../src/features/blackbox/record.ts";
import { PLAIN_TEXT, renditionOf } from "../../src/features/blackbox/syntax/rendition.ts";
import { TRUNCATED } from "../../src/features/blackbox/wording.ts";
import { clipped, fitted, type Line, strong, toned, widthOf, wrapped } from "../common/line.ts";
import { colouredLines } from "./coloured-lines.ts";
import { markdownLines } from "./markdown-lines.ts";

/** All of a record's sections, laid out for a width. */
export function recordLines(
  record: BlackboxRecord,
  chosen: string | undefined,
  width: number,
  palette: Palette,
): Line[] {
  const linesOf = (section: Section, language: string | undefined): Line[] => {
    const { title, text } = section;
    const rendition = renditionOf(record, section, language);
    const document = rendition.as === "markdown" ? markdownLines(text, width, palette) : undefined;
    if (document) {
      const heading = title === "" ? [] : [...wrapped(title, width, { bold: true, tone: "muted" }), []];
      return [...heading, ...document.map((styled) => [{ styled }])];
    }
    if (title === "" && rendition.as === "plain") return wrapped(text, width);

    const room = Math.max(1, width - 4);
    const body = colouredLines(text, rendition, palette)
      .flatMap((line) => wrapTextWithAnsi(line.replaceAll("\t", "    "), room))
      .map((styled): Line => [{ styled }]);
    const label = language === PLAIN_TEXT ? "plain text" : rendition.language;
    return boxed(title || record.kind, label, text === "" ? [[toned("dim", "(empty)")]] : body, room);
  };
  const shown = record.diff ? record.sections.toSpliced(-1, 0, record.diff()) : record.sections;
  const sections = shown.map((section) => [
    ...linesOf(section, section === record.sections.at(-1) ? chosen : undefined),
    ...(section.truncated ? wrapped(TRUNCATED, width, { tone: "warning" }) : []),
  ]);
  return sections.flatMap((lines) => [[], ...lines]).slice(1);
}

function boxed(title: string, label: string | undefined, body: readonly Line[], room: number): Line[] {
  const edge = (text: string): Line => [toned("borderMuted", text)];
  const name = clipped([strong(title)], room - 2);
  const tag = label && widthOf(name) + label.length + 6 <= room ? [toned("dim", ` ${label} `), ...edge("─")] : [];
  const gap = "─".repeat(Math.max(0, room - 1 - widthOf(name) - widthOf(tag)));
  return [
    [...edge("╭─ "), ...name, ...edge(` ${gap}`), ...tag, ...edge("╮")],
    ...body.map((line) => [...edge("│ "), ...fitted(line, room), ...edge(" │")]),
    edge(`╰${"─".repeat(room + 2)}╯`),
  ];
}

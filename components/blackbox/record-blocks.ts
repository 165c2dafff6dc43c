// A whole record as blocks, each laid out only when it is first shown, so that its size does not slow a frame.
import type { Palette } from "../../hooks/palette.ts";
import { wordPattern } from "../../src/features/blackbox/query.ts";
import type { BlackboxRecord, Section } from "../../src/features/blackbox/record.ts";
import { PLAIN_TEXT, renditionsOf } from "../../src/features/blackbox/syntax/rendition.ts";
import { clipped, fitted, type Line, strong, toned, widthOf, wrapped } from "../common/line.ts";
import { colouredLines } from "./coloured-lines.ts";
import { markdownLines } from "./markdown-lines.ts";
import { markedRows, type Row } from "./marked-rows.ts";
import { openFence, type Piece, piecesOf } from "./pieces.ts";

export interface Block extends Piece {
  readonly section: Section;
  readonly hasMatch: () => boolean;
  /** Never empty. */
  readonly rows: () => readonly Row[];
}

export interface Layout {
  readonly words: readonly string[];
  /** The user's choice for the main section. */
  readonly language: string | undefined;
  readonly width: number;
  readonly palette: Palette;
}

const BLANK: Row = { line: [] };

export function recordBlocks(record: BlackboxRecord, layout: Layout): Block[] {
  const diff = record.diff?.();
  const shown = diff ? record.sections.toSpliced(-1, 0, diff) : record.sections;
  return shown.flatMap((section) => {
    const words = section === diff ? [] : layout.words;
    const language = section === shown.at(-1) ? layout.language : undefined;
    return sectionBlocks(record, section, section === shown[0], { ...layout, words, language });
  });
}

function sectionBlocks(record: BlackboxRecord, section: Section, isFirst: boolean, layout: Layout): Block[] {
  const { words, language, width, palette } = layout;
  const sought = words.length > 0 ? new RegExp(wordPattern(...words), "gi") : undefined;
  const renditionAt = renditionsOf(record, section, language);
  const pieces = piecesOf(section.text, sought);
  const opening = renditionAt(0, pieces[0]?.to ?? 0);
  const isDocument = opening.as === "markdown";
  const isBoxed = !isDocument && (section.title !== "" || opening.as !== "plain");
  const room = Math.max(1, isBoxed ? width - 4 : width);

  const label = language === PLAIN_TEXT ? "plain text" : opening.language;
  const heading = section.title === "" ? [] : [...wrapped(section.title, width, { bold: true, tone: "muted" }), []];
  const top = isBoxed ? [boxTop(section.title || record.kind, label, room)] : heading;
  const above = [...(isFirst ? [] : [BLANK]), ...top.map((line) => ({ line }))];
  const below = isBoxed ? [{ line: edge(`╰${"─".repeat(room + 2)}╯`) }] : [];

  let fence: string | undefined;
  return pieces.map(({ from, to }, index): Block => {
    const text = section.text.slice(from, to);
    // A code block that runs on from the piece before is opened again.
    const lead = fence === undefined ? "" : `${fence}\n`;
    if (isDocument) fence = openFence(lead + text);
    const body = (): Row[] => {
      if (isBoxed && section.text === "") return [{ line: [toned("dim", "(empty)")] }];
      const document = isDocument ? documentRows(lead + text, room, palette, sought) : undefined;
      if (document) return text.endsWith("\n") ? [...document, BLANK] : document;
      return colouredLines(text, renditionAt(from, to), palette).flatMap((line) => markedRows(line, room, sought));
    };
    let rows: Row[] | undefined;
    return {
      section,
      from,
      to,
      hasMatch: () => sought !== undefined && text.search(sought) >= 0,
      rows: () => {
        rows ??= [
          ...(index === 0 ? above : []),
          ...body().map((row) => (isBoxed ? inBox(row, room) : row)),
          ...(index === pieces.length - 1 ? below : []),
        ];
        return rows;
      },
    };
  });
}

/** Undefined if the rendering shows nothing or hides a match, such as one in a link's target. The source then serves. */
function documentRows(text: string, width: number, palette: Palette, sought: RegExp | undefined): Row[] | undefined {
  const rows = (markdownLines(text, width, palette) ?? []).flatMap((line) => markedRows(line, width, sought));
  const matches = (sought && text.match(sought)?.length) ?? 0;
  return rows.length > 0 && rows.flatMap(({ found = [] }) => found).length >= matches ? rows : undefined;
}

function edge(text: string): Line {
  return [toned("borderMuted", text)];
}

function boxTop(title: string, label: string | undefined, room: number): Line {
  const name = clipped([strong(title)], room - 2);
  const tag = label && widthOf(name) + label.length + 6 <= room ? [toned("dim", ` ${label} `), ...edge("─")] : [];
  const gap = "─".repeat(Math.max(0, room - 1 - widthOf(name) - widthOf(tag)));
  return [...edge("╭─ "), ...name, ...edge(` ${gap}`), ...tag, ...edge("╮")];
}

function inBox(row: Row, room: number): Row {
  return { ...row, line: [...edge("│ "), ...fitted(row.line, room), ...edge(" │")] };
}

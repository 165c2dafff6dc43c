import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { wordPattern } from "../../src/features/blackbox/query.ts";
import { type BlackboxRecord, hasFailed, type Kind } from "../../src/features/blackbox/record.ts";
import type { Fate } from "../../src/store/results.ts";
import { type Line, type Span, strong, toned } from "../common/line.ts";
import { MATCH_STYLE } from "./marked-rows.ts";

const KIND_TONES: Readonly<Record<Kind, ThemeColor>> = {
  prompt: "accent",
  assistant: "text",
  decision: "syntaxKeyword",
  edit: "toolDiffAdded",
  command: "syntaxFunction",
  test: "syntaxType",
  tool: "syntaxVariable",
  error: "error",
  model: "syntaxNumber",
  compaction: "warning",
  branch: "syntaxString",
  toolset: "customMessageLabel",
  fold: "muted",
};

export function toneOf(record: BlackboxRecord): ThemeColor {
  return hasFailed(record) ? "error" : KIND_TONES[record.kind];
}

const FATE_MARKS: Readonly<Record<Fate, string>> = { folded: "▸", cut: "~", kept: "=" };

/** The category, after a `!` if the record failed, and the mark of what has become of a result. */
export function kindCell(record: BlackboxRecord, fate: Fate | undefined, bold = false): Line {
  const mark = toned("dim", fate ? FATE_MARKS[fate] : " ");
  return [
    ...(hasFailed(record) ? [strong("!", "error"), mark] : [mark, " "]),
    { text: record.kind, tone: toneOf(record), bold },
  ];
}

/** The title with the search words marked. */
export function titleCell({ title }: BlackboxRecord, words: readonly string[], bold: boolean): Line {
  if (words.length === 0) return [{ text: title, bold }];
  const pieces = title.split(new RegExp(`(${wordPattern(...words).source})`, "i"));
  return pieces.map((text, at): Span => (at % 2 ? { text, ...MATCH_STYLE } : { text, bold }));
}

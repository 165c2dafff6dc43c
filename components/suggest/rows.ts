import { highlighted } from "../../hooks/use-fuzzy.ts";
import type { Advice, Suggestion, ToolsetUse } from "../../src/features/suggest/advice.ts";
import type { Cut } from "../../src/features/suggest/cuts.ts";
import { grouped, listed, plural } from "../../src/util/text.ts";
import { type Line, toned, widest } from "../common/line.ts";
import type { Column } from "../common/table.ts";
import type { Wording } from "./use-wording.ts";

const WIDEST_NAME = 40;

/** Something to cut, or a toolset that stays, for comparison. */
export type Row = Suggestion | ToolsetUse;

export function isSuggestion(row: Row): row is Suggestion {
  return "kind" in row;
}

export function keptIn({ suggestions, toolsets }: Advice): ToolsetUse[] {
  const suggested = new Set(suggestions.filter(({ kind }) => kind === "toolset").map(({ id }) => id));
  return toolsets.filter(
    ({ id, chars, calls, scriptOnly }) => !suggested.has(id) && (chars > 0 || calls > 0 || scriptOnly),
  );
}

/** Name, cost, the evidence as two figures, and the evidence in words. A plus marks a toolset, as in commands. */
export function cellsOf(row: Row, { shortened, tokensOf }: Wording, query = ""): Line[] {
  const tone = isSuggestion(row) ? undefined : "muted";
  const faint = isSuggestion(row) ? "muted" : "dim";
  const plus = isSuggestion(row) && row.kind !== "toolset" ? "" : "+";
  return [
    [toned("dim", plus), ...highlighted(shortened(row.id), query, { tone })],
    [toned(tone, grouped(tokensOf(row.chars)))],
    ...[plural(row.sessions, "session"), plural(row.calls, "call"), row.evidence].map((text) => [toned(faint, text)]),
  ];
}

export function markOf(row: Row, cut: Cut | undefined): Line {
  if (!isSuggestion(row)) return [toned("dim", "keep")];
  if (cut === undefined) return [toned("muted", "[    ]")];
  return [toned("muted", "["), cut === "off" ? toned("warning", "off ") : toned("accent", "auto"), toned("muted", "]")];
}

/** What ticking the row would do, or why it cannot be ticked. */
export function detailOf(row: Row): string {
  if (row.scriptOnly)
    return "Only scripts reach it, so it costs next to nothing. Switch it off for control, not to save.";
  if (!isSuggestion(row)) {
    const called = row.tools.filter(({ calls }) => calls > 0).sort((a, b) => b.calls - a.calls);
    if (row.keptFor.length > 0) return `Never called, but turning it off would take ${listed(row.keptFor)} along.`;
    if (called.length === 0) return "Too little history to judge it.";
    const counts = called.map(({ name, calls }) => `${name} ×${grouped(calls)}`);
    return `In use: ${listed(counts, 4)}.`;
  }
  if (row.kind === "tool") return `One tool of ${row.toolset}, which stays on.`;
  if (row.kind === "skill") return "On demand, only its name is sent. Off, /skill still loads it when you ask.";
  const along = row.takesAlong.length > 0 ? `Off takes ${listed(row.takesAlong, 3)} along. ` : "";
  const gentler = row.onDemand ? "On demand is the gentler cut: the model can still call it." : "";
  return `${along}${gentler}`.trim() || "None of its tools was called.";
}

/** The columns of `cellsOf`. Names come first: the evidence shrinks to figures, then goes, before one is cut. */
export function columnsFor(rows: readonly Row[], { shortened, tokensOf }: Wording, width: number): Column[] {
  const tokens = widest(rows, (row) => grouped(tokensOf(row.chars)).length);
  const sessions = widest(rows, (row) => plural(row.sessions, "session").length);
  const calls = widest(rows, (row) => plural(row.calls, "call").length);
  const evidence = widest(rows, (row) => row.evidence.length);
  const spare = width - Math.min(WIDEST_NAME, widest(rows, ({ id }) => shortened(id).length) + 1) - tokens - 4;
  const inWords = spare >= evidence;
  const inFigures = !inWords && spare >= sessions + calls + 2;
  return [
    { grows: true },
    { width: tokens, align: "right" },
    { width: sessions, align: "right", hidden: !inFigures },
    { width: calls, align: "right", hidden: !inFigures },
    { width: evidence, hidden: !inWords },
  ];
}

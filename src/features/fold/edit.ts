// Folding as one pure edit, and its application to a request's messages.
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { RequestEdit } from "../../cost/edit.ts";
import { tokensIn } from "../../cost/estimate.ts";
import type { Model } from "../../cost/wire.ts";
import { charsLeftOut, type Messages } from "../../history/item.ts";
import { isResult, type Result, type Results } from "../../history/results.ts";
import { decide } from "./decide.ts";
import { isSparedBySettings } from "./keeping.ts";
import { AFTER_COMPACTION, cutContent, foldedContent, noteFor, USUAL_NOTE_CHARS } from "./notes.ts";
import { RECALL_DECLARATION } from "./recall.ts";
import type { Terms } from "./settings.ts";
import { PAGE_BYTES, sizesFor, textIn } from "./sizes.ts";

/** A character has at most three bytes for each of its units. */
const MOST_BYTES_PER_CHAR = 3;
/** What a format puts around a declaration. */
const DECLARATION_FRAME_CHARS = 32;

export type Replaced = readonly (ToolResultMessage["content"] | undefined)[];

export function foldingEdit(terms: Terms): RequestEdit {
  const toolChars = JSON.stringify(RECALL_DECLARATION).length + DECLARATION_FRAME_CHARS;
  // A view tries the same batch again at every change.
  const notes = new WeakMap<Result, number>();
  return {
    toolTokens: (tariff) => tokensIn(toolChars, tariff),
    shownChars(item, { model }) {
      if (item.role === "compactionSummary") return item.chars + AFTER_COMPACTION.length;
      if (!isResult(item) || item.chars * MOST_BYTES_PER_CHAR <= PAGE_BYTES.least) return item.chars;
      const { wholeBytes, pageBytes } = sizesFor(model);
      return isCut(item, item.message, wholeBytes, terms)
        ? Math.round((item.chars * pageBytes) / bytesOf(item.message))
        : item.chars;
    },
    noteChars(result) {
      const chars = notes.get(result) ?? noteFor(result).length;
      notes.set(result, chars);
      return chars;
    },
    usualNoteChars: USUAL_NOTE_CHARS,
    decide: (moment) => decide(moment, terms),
  };
}

/**
 * Puts the notes and the cuts into messages that are copies, as those of a request are. `places` are where the results
 * stand. Gives what it has taken out, by place.
 */
export function applyFolding(
  messages: Messages,
  places: readonly number[],
  results: Results,
  terms: Terms,
  model: Model | undefined,
): Replaced {
  const { wholeBytes, pageBytes } = sizesFor(model);
  const replaced: ToolResultMessage["content"][] = new Array(messages.length);
  const editedContent = (message: ToolResultMessage, result: Result): ToolResultMessage["content"] | undefined => {
    if (result.note === undefined)
      return !result.isPinned && isCut(result, message, wholeBytes, terms)
        ? cutContent(message, result, pageBytes)
        : undefined;
    // An extension may have begun to mask, or have replaced, what the recorded note quotes.
    return foldedContent(
      message,
      result,
      result.alteration || result.isCallAltered || result.replacement ? noteFor(result) : result.note,
    );
  };
  let fromEnd = places.length;
  for (const at of places) {
    const message = messages[at] as ToolResultMessage;
    const result = results.find(message, fromEnd--);
    const content = result && editedContent(message, result);
    if (!content) continue;
    replaced[at] = message.content;
    // Another extension may have put the session's own message there.
    if (message === result.message) messages[at] = { ...message, content };
    else message.content = content;
  }
  return replaced;
}

/** Tells the model that the summary is not all that it has. */
export function withRecallHint(messages: Messages): Messages | undefined {
  const at = messages.findIndex(({ role }) => role === "compactionSummary" || role === "assistant");
  const summary = messages[at];
  if (summary?.role !== "compactionSummary") return undefined;
  return messages.with(at, { ...summary, summary: summary.summary + AFTER_COMPACTION });
}

/** A recall comes in pages already. */
function isCut(result: Result, message: ToolResultMessage, wholeBytes: number, terms: Terms): boolean {
  if (result.chars * MOST_BYTES_PER_CHAR <= wholeBytes || result.kind || result.detour === "recall") return false;
  return bytesOf(message) > wholeBytes && !isSparedBySettings(result, terms);
}

function bytesOf(message: ToolResultMessage): number {
  return Buffer.byteLength(textIn(message.content)) + charsLeftOut(message);
}

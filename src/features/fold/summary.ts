// What Pi's summariser gets to read.

import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { familyOf } from "../../cost/providers.ts";
import { type Messages, messageChars } from "../../history/item.ts";
import type { Result } from "../../history/results.ts";
import { placesIn } from "../../pi/request/places.ts";
import { asUncut, editSummaryInput, summaryChars } from "../../pi/workarounds/summary-input.ts";
import { sum } from "../../util/lists.ts";
import { applyFolding } from "./edit.ts";
import { listOf } from "./keeping.ts";
import type { Shelf } from "./recall.ts";
import type { Terms } from "./settings.ts";

/** The rest is for the summary itself. */
const MOST_OF_WINDOW = 0.5;

/** Notes stand in only where the results would not fit. That is also so with folding off, which is how it comes about. */
export function editSummary(event: SessionBeforeCompactEvent, shelf: Shelf, terms: Terms, isOn: boolean): void {
  const { results, model } = shelf;
  const room = (model?.contextWindow || Infinity) * familyOf(model).charsPerToken * MOST_OF_WINDOW;
  editSummaryInput(event, (messages) => {
    const fitting = messages.map((message) => ({ ...message }));
    if (sum(messages.map(summaryChars)) > room) applyFolding(fitting, placesIn(fitting).results, results, terms, model);
    return isOn ? withKeptWhole(fitting, shelf, room) : fitting;
  });
}

/** What must stay whole escapes Pi's cut for as long as there is room: the user's words first, then the newest. */
function withKeptWhole(messages: Messages, { results, contentOf }: Shelf, roomChars: number): Messages {
  const latestLists = new Map(results.all.map((result) => [listOf(result), result]));
  const isKept = (result: Result): boolean => {
    const list = listOf(result);
    return result.isPinned || (list === undefined ? result.kind !== undefined : latestLists.get(list) === result);
  };
  const kept = messages.flatMap((message, at) => {
    const result = message.role === "toolResult" ? results.find(message) : undefined;
    const content = result && result.note === undefined && isKept(result) ? contentOf(result) : undefined;
    return result && content ? { at, whole: { ...result.message, content }, isUsers: result.kind === "answer" } : [];
  });
  kept.sort((a, b) => Number(b.isUsers) - Number(a.isUsers) || b.at - a.at);
  const edited = messages.slice();
  let room = roomChars - sum(messages.map(summaryChars));
  for (const { at, whole } of kept) {
    const more = messageChars(whole) - summaryChars(whole);
    if (more <= 0 || more > room) continue;
    room -= more;
    edited[at] = asUncut(whole);
  }
  return edited;
}

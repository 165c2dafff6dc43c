// What Pi's summariser gets to read.
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { familyOf } from "../../cost/providers.ts";
import type { Model } from "../../cost/wire.ts";
import { type Messages, messageChars } from "../../history/item.ts";
import type { Results } from "../../history/results.ts";
import { placesIn } from "../../pi/request/places.ts";
import { asUncut, editSummaryInput, summaryChars } from "../../pi/workarounds/summary-input.ts";
import { sum } from "../../util/lists.ts";
import { applyFolding } from "./edit.ts";
import { isTodoList } from "./keeping.ts";
import type { Terms } from "./settings.ts";

/** The rest is for the summary itself. */
const MOST_OF_WINDOW = 0.5;

/** Notes stand in only where the results would not fit. That is also so with folding off, which is how it comes about. */
export function editSummary(
  event: SessionBeforeCompactEvent,
  results: Results,
  terms: Terms,
  model: Model | undefined,
  isOn: boolean,
): void {
  const room = (model?.contextWindow || Infinity) * familyOf(model).charsPerToken * MOST_OF_WINDOW;
  editSummaryInput(event, (messages) => {
    const fits = sum(messages.map(summaryChars)) <= room;
    const fitting = messages.map((message) => ({ ...message }));
    if (!fits) applyFolding(fitting, placesIn(fitting).results, results, terms, model);
    return isOn ? withKeptWhole(fitting, results, room) : fitting;
  });
}

/** What must stay whole escapes Pi's cut for as long as there is room: the user's words first, then the newest. */
function withKeptWhole(messages: Messages, results: Results, roomChars: number): Messages {
  const latestList = results.all.findLast(isTodoList);
  const kept = messages.flatMap((message, at) => {
    const result = message.role === "toolResult" ? results.find(message) : undefined;
    const isKept = result?.isPinned || (result?.kind === "todo" ? result === latestList : result?.kind);
    return isKept && !result?.alteration ? { at, isUsers: result?.kind === "answer" } : [];
  });
  kept.sort((a, b) => Number(b.isUsers) - Number(a.isUsers) || b.at - a.at);
  const whole = messages.slice();
  let room = roomChars - sum(messages.map(summaryChars));
  for (const { at, isUsers } of kept) {
    const result = messages[at] as ToolResultMessage;
    const more = messageChars(result) - summaryChars(result);
    if (more <= 0 || more > room) continue;
    room -= more;
    whole[at] = asUncut(result, isUsers);
  }
  return whole;
}

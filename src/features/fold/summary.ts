// What Pi's summariser gets to read.
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { Messages } from "../../pi/message-size.ts";
import { asUncut, summaryChars } from "../../pi/workarounds/summary-input.ts";
import { sum } from "../../util/lists.ts";
import { type Journal, storedAs } from "./journal.ts";
import { isKept } from "./notes.ts";
import { textIn } from "./sizes.ts";

/** What must stay whole escapes Pi's cut while it fits into `roomChars`: the user's words first, then the newest. */
export function withKeptWhole(messages: Messages, journal: Journal, roomChars: number): Messages {
  const kept = messages.flatMap((message, at) => {
    const stored = message.role === "toolResult" ? storedAs(journal, message) : undefined;
    return stored && isKept(stored, journal) && !stored.alteration ? { at, isUsers: stored.kind === "answer" } : [];
  });
  kept.sort((a, b) => Number(b.isUsers) - Number(a.isUsers) || b.at - a.at);
  const whole = messages.slice();
  let room = roomChars - sum(messages.map(summaryChars));
  for (const { at, isUsers } of kept) {
    const result = messages[at] as ToolResultMessage;
    const more = textIn(result.content).length - summaryChars(result);
    if (more <= 0 || more > room) continue;
    room -= more;
    whole[at] = asUncut(result, isUsers);
  }
  return whole;
}

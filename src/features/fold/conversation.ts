import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { getCurrentSystemMessage } from "@earendil-works/pi-ai";
import { estimateTokens } from "@earendil-works/pi-coding-agent";
import { tokensIn } from "../../cost/estimate.ts";
import type { Messages } from "../../pi/message-size.ts";
import { frameOf, messageChars } from "../../pi/message-size.ts";
import type { Places } from "../../pi/request/places.ts";
import { placesIn } from "../../pi/request/places.ts";
import { sum } from "../../util/lists.ts";
import type { Journal, Stored } from "./journal.ts";
import { storedAs } from "./journal.ts";
import { cut, foldedContent, isKept, noteFor, sentNote } from "./notes.ts";
import type { Terms } from "./settings.ts";
import { SHORT_CHARS } from "./sizes.ts";

/** Below this, the last read of a file that the model has edited since stays, as it is the likeliest to be wanted back. */
const WORKING_FILE_CHARS = 4_000;

/** A result that may be folded now. */
export interface Candidate {
  readonly id: string;
  readonly note: string;
  /** What folding it saves. */
  readonly chars: number;
  /** The cached text from it on, with it and all later candidates folded. */
  readonly rebilledChars: number;
}

/** The messages as they are sent, with what is folded so far. */
export function asSent(messages: Messages, journal: Journal, terms: Terms, places?: Places): Messages {
  const sent = messages.slice();
  const { results } = places ?? placesIn(messages);
  let fromEnd = results.length;
  for (const at of results) {
    const message = messages[at] as ToolResultMessage;
    const stored = storedAs(journal, message, fromEnd--);
    if (!stored) continue;
    if (stored.note === undefined) {
      if (stored.isLong) sent[at] = cut(message, stored, terms);
    } else sent[at] = { ...message, content: foldedContent(message, sentNote(stored, stored.note)) };
  }
  return sent;
}

/** Newest first. Unless `all`, only those after the last that is folded: to reach the others costs more of the cache. */
export function findCandidates(sent: Messages, journal: Journal, terms: Terms, all: boolean): Candidate[] {
  const candidates: Candidate[] = [];
  let [after, cached, isAnswered] = [0, 0, false];
  for (let at = sent.length - 1; at >= 0; at--) {
    const message = sent[at] as Messages[number];
    let chars = messageChars(message);
    const isOld = isAnswered && after >= terms.recentChars;
    const frame = frameOf(message);
    after += chars + frame;
    const stored = isOld && message.role === "toolResult" && storedAs(journal, message);
    if (stored && stored.note !== undefined && !all) break;
    if (
      stored &&
      stored.note === undefined &&
      chars > (stored.isWorkedOn ? WORKING_FILE_CHARS : SHORT_CHARS) &&
      !staysWhole(stored, journal, terms)
    ) {
      const note = noteFor(stored, cut(stored.message, stored, terms) === stored.message ? message : stored.message);
      const saved = chars - messageChars({ ...message, content: foldedContent(message, note) });
      chars -= saved;
      if (saved > 0) candidates.push({ id: stored.id, note, chars: saved, rebilledChars: cached + chars });
    }
    if (isAnswered) cached += chars + frame;
    isAnswered ||= message.role === "assistant" && message.stopReason !== "error" && message.stopReason !== "aborted";
  }
  return candidates;
}

/** A recall could not give what a later extension has made of a result. */
function staysWhole(stored: Stored, journal: Journal, { isExempt }: Terms): boolean {
  return isKept(stored, journal) || stored.alteration === "unseen" || stored.ran.some(({ tool }) => isExempt(tool));
}

/** By the provider's count of the last request, where that still holds, as Pi reckons it. */
export function tokensOf(sent: Messages, { answer, gap }: Journal): number {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = answer?.usage ?? {};
  const counted = input + output + cacheRead + cacheWrite;
  const last = sent.findLastIndex((message) => message.role === "assistant" && message.timestamp === answer?.timestamp);
  if (counted > 0 && last >= 0 && !gap.isCompacted)
    return counted + sum(sent.slice(last + 1).map(estimateTokens)) - tokensIn(gap.foldedChars);
  return estimatedTokens(sent);
}

export function estimatedTokens(messages: Messages): number {
  const system = getCurrentSystemMessage(messages.filter((message) => message.role === "system"));
  return (
    (system ? estimateTokens(system) : 0) +
    tokensIn(sum(messages.map((message) => messageChars(message) + frameOf(message))))
  );
}

import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { sum } from "../../util/lists.ts";
import type { Messages } from "../message-size.ts";

/** Pi cuts each result to this for the summary. */
const RESULT_CHARS = 2_000;

/**
 * Pi summarises the stored messages, past every edit of a request, and has no hook for what it summarises. But it goes
 * on with the very object that it has shown to extensions. `shrink` is used only if they are more than `roomChars`.
 */
export function shrinkSummaryInput(
  { preparation }: SessionBeforeCompactEvent,
  roomChars: number,
  charsOf: (message: Messages[number]) => number,
  shrink: (messages: Messages) => Messages,
): void {
  for (const key of ["messagesToSummarize", "turnPrefixMessages"] as const) {
    const sizes = preparation[key].map((message) =>
      Math.min(charsOf(message), message.role === "toolResult" ? RESULT_CHARS : Infinity),
    );
    if (sum(sizes) > roomChars) preparation[key] = shrink(preparation[key]);
  }
}

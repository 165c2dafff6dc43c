import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { SUMMARISED_RESULT_CHARS } from "../../cost/compaction.ts";
import { type Messages, messageChars } from "../../history/item.ts";

/**
 * Pi summarises the stored messages, past every edit of a request, and has no hook for what it summarises. But it goes
 * on with the very object that it has shown to extensions.
 */
export function editSummaryInput(
  { preparation }: SessionBeforeCompactEvent,
  edit: (messages: Messages) => Messages,
): void {
  preparation.messagesToSummarize = edit(preparation.messagesToSummarize);
  preparation.turnPrefixMessages = edit(preparation.turnPrefixMessages);
}

export function summaryChars(message: Messages[number]): number {
  return Math.min(messageChars(message), message.role === "toolResult" ? SUMMARISED_RESULT_CHARS : Infinity);
}

/** Pi cuts only results, so this one goes as a message: the model's, as no tool's text may pass for the user's. */
export function asUncut({ toolName, content, timestamp }: ToolResultMessage): Messages[number] {
  const heading = { type: "text", text: `The result of ${toolName}:\n` } as const;
  const texts = content.filter((part) => part.type === "text");
  return { role: "assistant", content: [heading, ...texts], timestamp } as unknown as Messages[number];
}

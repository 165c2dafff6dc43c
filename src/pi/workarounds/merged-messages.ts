import type { Messages } from "../../history/item.ts";

/**
 * Whether Pi has merged a request's system messages, as it does when a `context` handler returns a new list. Pi does
 * not say, and early in a session there is only one to begin with. But a merged message is built with its time last.
 * So is that of a compaction, after which this is undefined.
 */
export function isMerged(messages: Messages): boolean | undefined {
  const [head, second] = messages;
  // A merged message comes first. A session that an older Pi began has its first system message further on.
  if (head?.role !== "system") return messages.findLast(({ role }) => role === "system") ? false : undefined;
  if (!head.toolsAdded) return undefined;
  if (Object.keys(head).at(-1) !== "timestamp") return false;
  if (second?.role !== "compactionSummary") return true;
  return messages.findLastIndex(({ role }) => role === "system") > 0 ? false : undefined;
}

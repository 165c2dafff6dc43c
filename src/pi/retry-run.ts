import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/**
 * Has Pi send a failed request again, in place of ending the run. The handler lives for that one moment, as Pi builds
 * the whole session for every handler of this event.
 */
export function retryRun(pi: ExtensionAPI): void {
  const stop = pi.on("agent_before_settle", ({ entries, context, outcome }) => {
    stop();
    const failed = context.contextEntries.findLast(({ messages }) => messages.length > 0);
    if (outcome !== "error" || failed?.messages[0]?.role !== "assistant") return undefined;
    // Pi cannot go on from an answer, so the failed one leaves the conversation, as it does at Pi's own retries.
    const omission = { type: "context_edit", targetId: failed.sourceEntry.id, replacement: null } as const;
    return { entries: [...entries, omission], continue: true };
  });
}

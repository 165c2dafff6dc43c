import { getCurrentSystemMessage } from "@earendil-works/pi-ai";
import { type ExtensionContext, estimateTokens } from "@earendil-works/pi-coding-agent";
import type { History } from "../cost/history.ts";
import { withoutTools } from "../cost/request/patch.ts";
import { boundThinking, emptyThinkingLog, extendThinkingLog } from "../history/thinking.ts";
import { CONCEALED_ENTRY, readConcealed } from "../policy/concealed.ts";
import { ENTRY } from "../policy/entries.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";

/** Walks the whole branch, so it is for commands and views, never for a request. */
export function readHistory(ctx: ExtensionContext): Omit<History, "sent" | "schemaForm" | "neighbours"> {
  const { messages } = ctx.sessionManager.buildSessionProjection();
  const system = messages.filter((message) => message.role === "system");
  const branch = ctx.sessionManager.getBranch();
  const record = branch
    .filter((entry) => entry.type === "custom")
    .findLast(({ customType }) => customType === CONCEALED_ENTRY);
  const concealed = readConcealed(record?.data);
  const current = getCurrentSystemMessage(
    system.map((message) => withoutTools(message, (name) => concealed.has(name))),
  );
  const answers = messages.filter((message) => message.role === "assistant");
  const answer = answers.findLast(({ stopReason }) => stopReason !== "error");
  const isRouted = isVirtual(ctx.model);
  const model = (isRouted && answer && ctx.modelRegistry.find(answer.provider, answer.model)) || ctx.model;
  // Right after a compaction Pi has no count, and only the tools and the prompt are still cached.
  const contextTokens = current ? (ctx.getContextUsage()?.tokens ?? estimateTokens(current)) : 0;
  return {
    patches: system.map((message) => withoutTools(message, (name) => name === ANCHOR_TOOL)),
    chosen: system.length > 1 ? chosenPatches(ctx) : new Set(),
    model: model?.cost.tiers ? Object.assign({ contextTokens }, model) : model,
    isRouted,
    requests: answers.length,
    boundThinking: boundThinking(extendThinkingLog(emptyThinkingLog(), branch), model),
    cachedTokens: answer && answer.provider === model?.provider && answer.model === model.id ? contextTokens : 0,
  };
}

export function isVirtual(model: ExtensionContext["model"]): boolean {
  return model?.api === "pi-virtual";
}

/** The times of the system messages that follow a change of ours, with no answer between. */
export function chosenPatches({ sessionManager }: ExtensionContext): Set<number> {
  const times = new Set<number>();
  let hasChanged = false;
  for (const entry of sessionManager.getBranch()) {
    if (entry.type === "custom")
      hasChanged ||= entry.customType === ENTRY.change || entry.customType === ENTRY.activated;
    if (entry.type !== "message") continue;
    if (entry.message.role === "assistant") hasChanged = false;
    if (entry.message.role === "system" && hasChanged) times.add(entry.message.timestamp);
  }
  return times;
}

/** Whether the branch has gained nothing since `leaf` but custom entries, which no request carries. */
export function onlyNotesSince(sessions: ExtensionContext["sessionManager"], leaf: string | null): boolean {
  let id = sessions.getLeafId();
  while (id !== leaf) {
    const entry = id === null ? undefined : sessions.getEntry(id);
    if (entry?.type !== "custom") return false;
    id = entry.parentId;
  }
  return true;
}

import { getCurrentSystemMessage } from "@earendil-works/pi-ai";
import { type ExtensionContext, estimateTokens } from "@earendil-works/pi-coding-agent";
import { type History, NO_HISTORY } from "../cost/history.ts";
import type { SchemaForm } from "../cost/lean-schema.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";

/** Walks the whole branch, so it is for commands and views, never for a request. */
export function readHistory(ctx: ExtensionContext, schemaForm: SchemaForm): History {
  const { messages } = ctx.sessionManager.buildSessionProjection();
  const system = messages.filter((message) => message.role === "system");
  const current = getCurrentSystemMessage(system);
  if (!current) return { ...NO_HISTORY, schemaForm };

  const answer = messages.findLast((message) => message.role === "assistant" && message.stopReason !== "error");
  const isCached =
    answer?.role === "assistant" && answer.provider === ctx.model?.provider && answer.model === ctx.model.id;
  return {
    declarations: system.flatMap(({ toolsAdded = [] }) => toolsAdded).filter(({ name }) => name !== ANCHOR_TOOL),
    offered: new Set(current.toolsAdded?.map(({ name }) => name).filter((name) => name !== ANCHOR_TOOL)),
    schemaForm,
    serversSection: current.sections?.mcp_servers ?? "",
    // Right after a compaction Pi has no count, and only the tools and the prompt are still cached.
    cachedTokens: isCached ? (ctx.getContextUsage()?.tokens ?? estimateTokens(current)) : 0,
  };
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

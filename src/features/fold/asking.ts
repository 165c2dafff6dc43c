// Notes on the branch which calls asked the user something, as nothing in a stored result tells.
import type { Hooks } from "../../pi/hooks.ts";
import type { Needs } from "../../pi/session.ts";
import { ENTRY, ownEntry } from "../../policy/entries.ts";
import { isBuiltIn } from "../../policy/tool.ts";

/** Pi does not say whose dialog it is, so every extension's tool that is running counts as asking. */
export function watchAsking({ store, appendEntry }: Needs<"store" | "appendEntry">): Hooks {
  /** By each call that has begun, the model's own call that it is part of. */
  const callers = new Map<string, string>();
  const mayAsk = new Set<string>();
  return {
    onCall({ toolCallId, toolName, parentToolCallId }) {
      callers.set(toolCallId, callers.get(parentToolCallId ?? "") ?? toolCallId);
      const tool = store.getState().catalog.tools.get(toolName);
      if (tool && !isBuiltIn(tool)) mayAsk.add(toolCallId);
    },
    onResult: ({ toolCallId }) => void mayAsk.delete(toolCallId),
    onAsk(_event, ctx) {
      if (ctx.isIdle()) return;
      appendEntry(ownEntry(ENTRY.asked, { calls: [...mayAsk].map((id) => callers.get(id) ?? id) }));
    },
    onTurnEnd() {
      callers.clear();
      mayAsk.clear();
    },
  };
}

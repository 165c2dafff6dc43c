import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { History } from "../cost/history.ts";
import { withoutTools } from "../cost/request/patch.ts";
import { ENTRY } from "../policy/entries.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";

/** Walks the whole branch, so it is for commands and views, never for a request. */
export function readPatches(ctx: ExtensionContext): Pick<History, "patches" | "chosen"> {
  const system = ctx.sessionManager.buildSessionProjection().messages.filter((message) => message.role === "system");
  return {
    patches: system.map((message) => withoutTools(message, (name) => name === ANCHOR_TOOL)),
    chosen: system.length > 1 ? chosenPatches(ctx) : new Set(),
  };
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

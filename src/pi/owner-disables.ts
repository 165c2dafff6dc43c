import { policyAfter } from "../policy/plan.ts";
import { planToggle } from "../policy/plans/toggle.ts";
import { objectIn } from "../util/json.ts";
import { sameItems } from "../util/lists.ts";
import { Refusal } from "../util/refusal.ts";
import { onOwnerDisable } from "./masking/disable.ts";
import type { Needs } from "./session.ts";

/** Records an owner's `disable()` that its masking copy passed over. Gives the function that stops listening. */
export function followOwnerDisables({ store, refresh, commit }: Needs<"store" | "refresh" | "commit">): () => void {
  let isListening = true;
  const disabled = (id: string, api: unknown): void => {
    try {
      if (!isListening) return;
      const snapshot = refresh();
      // A subagent in this process shares the handle, but passes an API with its own tools.
      const { getActiveTools } = objectIn(api);
      if (typeof getActiveTools === "function" && !sameItems(getActiveTools.call(api), [...snapshot.enabled])) return;
      const toolset = snapshot.catalog.known.get(id);
      const plan = toolset && planToggle(snapshot, [toolset], "off");
      if (!plan || plan instanceof Refusal) return;
      const { masked } = policyAfter(snapshot, plan.entries);
      const movesAny = masked.entries().some(([name, mask]) => snapshot.masked.get(name) !== mask);
      if (movesAny) commit(plan, { command: `${id} was disabled by its extension` });
    } catch {
      // This runs inside the owner's call, which must not fail for our sake.
    }
  };
  // Until something is masked, a copy sees the tools as they are and records its own changes.
  const stop = store.subscribe(({ masked, catalog }, last) => {
    const hasNews = masked !== last.masked && masked.keys().some((name) => catalog.ownerOf.get(name)?.isAuthored);
    if (hasNews) onOwnerDisable(disabled);
  });
  return () => {
    isListening = false;
    stop();
  };
}

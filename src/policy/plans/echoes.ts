import type { Entry } from "../entries.ts";
import { echoEntry, tombstone } from "../entries.ts";
import type { Policy } from "../resolve.ts";

/** pi-tool-masking copies know nothing of profiles. These toggles keep them from undoing one, or its end. */
export function echoEntries({ catalog, ledger, decisions }: Policy): Entry[] {
  if (ledger.focus || (!ledger.profile && ledger.told.size === 0 && ledger.choices.size === 0)) return [];
  return [...catalog.known.values()].flatMap(({ id, isAuthored, persistKey }) => {
    const decision = decisions.get(id);
    if (!isAuthored || !decision) return [];
    const enabled = decision.tier === "session" || decision.tier === "profile" ? decision.chosen !== "off" : undefined;
    if (enabled === ledger.told.get(persistKey)) return [];
    return enabled === undefined ? tombstone(persistKey) : echoEntry(persistKey, enabled);
  });
}

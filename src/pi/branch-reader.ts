import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { emptyLedger, extendLedger, type Ledger } from "../policy/ledger.ts";

type Sessions = ExtensionContext["sessionManager"];

/** Folds only the entries added since the last call, so a request costs the same in a long session. */
export function createBranchReader(onBranchChange: () => void): (sessions: Sessions) => Ledger {
  let ledger = emptyLedger();
  let foldedLeaf: string | null = null;
  return (sessions) => {
    const leaf = sessions.getLeafId();
    const fresh: SessionEntry[] = [];
    let id = leaf;
    while (id !== null && id !== foldedLeaf) {
      const entry = sessions.getEntry(id);
      if (entry) fresh.push(entry);
      id = entry?.parentId ?? null;
    }
    if (id !== foldedLeaf) onBranchChange();
    ledger = extendLedger(id === foldedLeaf ? ledger : emptyLedger(), fresh.reverse());
    foldedLeaf = leaf;
    return ledger;
  };
}

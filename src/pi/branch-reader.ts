import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";

type Sessions = ExtensionContext["sessionManager"];

/** Folds only the entries added since the last call, so a request costs the same in a long session. */
export function createBranchReader<State>(
  empty: () => State,
  extend: (state: State, entries: readonly SessionEntry[]) => State,
  onBranchChange: () => void = () => {},
): (sessions: Sessions) => State {
  let state = empty();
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
    state = extend(id === foldedLeaf ? state : empty(), fresh.reverse());
    foldedLeaf = leaf;
    return state;
  };
}

// Whether the user has switched all toolsets at once. A profile then says so for those that it does not name too.
import { type BranchEntry, type Change, dataOf, ENTRY } from "../../policy/entries.ts";
import { decisionOf, type Policy } from "../../policy/resolve.ts";

/** The state of the last such command, unless something has since taken its choices away. */
export function blanketState(policy: Policy, branch: readonly BranchEntry[]): "off" | "auto" | undefined {
  if (policy.ledger.focus) return "off";
  const state = lastBlanket(branch);
  if (state !== "off" && state !== "auto") return undefined;
  // A change of profile sets the session's choices aside.
  const stands = policy.catalog.toolsets.values().some((toolset) => {
    const { tier, chosen } = decisionOf(policy, toolset);
    return tier === "session" && chosen === state;
  });
  return stands ? state : undefined;
}

function lastBlanket(branch: readonly BranchEntry[]): Change["blanket"] {
  const blankets: Change["blanket"][] = [];
  for (const { type, customType, data } of branch) {
    if (type !== "custom" || customType !== ENTRY.change) continue;
    const { blanket, undoes } = dataOf(ENTRY.change, data);
    if (undoes) blankets.pop();
    else blankets.push(blanket);
  }
  return blankets.findLast(Boolean);
}

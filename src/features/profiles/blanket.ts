// Whether the user has switched all toolsets at once. A profile then says so for those that it does not name too.
import { type BranchEntry, type Change, dataOf, ENTRY } from "../../policy/entries.ts";
import { decisionOf, type Policy } from "../../policy/resolve.ts";
import { canBe } from "../../policy/toolset.ts";

/** The state of the last such command, unless something has since taken its choices away. */
export function blanketState(policy: Policy, branch: readonly BranchEntry[]): "off" | "auto" | undefined {
  if (policy.ledger.focus) return "off";
  const state = lastBlanket(branch);
  if (state !== "off" && state !== "auto") return undefined;
  const decisions = [...policy.catalog.toolsets.values()]
    .filter((toolset) => canBe(toolset, state) && !toolset.isScriptOnly && !toolset.onlyStandsIn)
    .map((toolset) => decisionOf(policy, toolset));
  const stands =
    decisions.some(({ tier }) => tier === "session") &&
    decisions.every(({ tier, chosen }) => tier === "session" || chosen === "off");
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

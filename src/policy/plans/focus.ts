import { Refusal } from "../../util/refusal.ts";
import { ENTRY, enterFocusEntries, leaveFocusEntries, ownEntry, tombstone } from "../entries.ts";
import { emptyGroupRefusal, membersOf } from "../groups.ts";
import type { Plan } from "../plan.ts";
import { withRequirements } from "../requires.ts";
import { decisionOf, type Policy } from "../resolve.ts";
import { KEY_PREFIX } from "../toolset.ts";
import { choiceEntries, refuseCycle } from "./toggle.ts";
import { releaseEntries } from "./tool-rule.ts";

/** What can be focused on: a toolset or a group. */
export interface Unit {
  /** A toolset id, or `group:<name>`. */
  readonly label: string;
  /** As stored, so that a member which is not here yet is in focus once it arrives. */
  readonly ids: readonly string[];
}

export function planFocus({ catalog }: Policy, { label, ids }: Unit): Plan | Refusal {
  if (ids.length === 0) return emptyGroupRefusal(label.replace(/^group:/, ""));
  const installed = membersOf(catalog, ids).installed.map(({ id }) => id);
  return { entries: enterFocusEntries(label, [...withRequirements(catalog.known, [...ids, ...installed])]) };
}

/** Leaves focus, and turns the selection into plain choices. */
export function planRelease(policy: Policy): Plan | Refusal {
  const { known } = policy.catalog;
  const refusal = refuseCycle(policy, new Set(known.keys()));
  if (refusal) return new Refusal(`${refusal.message} /tbox focus off still works.`);
  const targets = new Map([...known.values()].map((toolset) => [toolset, decisionOf(policy, toolset)]));
  return { entries: [...choiceEntries(targets), ...leaveFocusEntries()] };
}

/** Withdraws the session's focus, choices and tool rules, so that pins and packaged defaults decide. */
export function planRestore({ catalog, ledger }: Policy): Plan {
  // Another extension's entry can look like a choice, so only keys known to be toolsets' get a tombstone.
  const knownKeys = new Set(catalog.known.values().map(({ persistKey }) => persistKey));
  const keys = [...ledger.choices.keys()].filter((key) => key.startsWith(KEY_PREFIX) || knownKeys.has(key));
  const entries = [
    ...keys.map(tombstone),
    ...(ledger.focus ? leaveFocusEntries() : []),
    ...(ledger.rules.length > 0 ? [ownEntry(ENTRY.toolRules, { reset: true, rules: [] })] : []),
    ...releaseEntries({ catalog, ledger }, ledger.withheld),
  ];
  return { entries, repair: "all" };
}

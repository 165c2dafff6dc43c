import { Refusal } from "../../util/refusal.ts";
import type { Entry } from "../entries.ts";
import { ENTRY, enterFocusEntries, leaveFocusEntries, ownEntry, tombstone } from "../entries.ts";
import { emptyGroupRefusal, membersOf } from "../groups.ts";
import type { Plan } from "../plan.ts";
import { policyAfter } from "../plan.ts";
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

export function planFocus({ catalog }: Policy, { label, ids }: Unit, scripts = false): Plan | Refusal {
  if (ids.length === 0) return emptyGroupRefusal(label.replace(/^group:/, ""));
  const installed = membersOf(catalog, ids).installed.map(({ id }) => id);
  return { entries: enterFocusEntries(label, [...withRequirements(catalog.known, [...ids, ...installed])], scripts) };
}

/** Leaves focus, and turns the selection into plain choices. */
export function planRelease(policy: Policy): Plan | Refusal {
  const { known } = policy.catalog;
  const refusal = refuseCycle(policy, new Set(known.keys()));
  if (refusal) return new Refusal(`${refusal.message} /tbox focus off still works.`);
  const covered = [...known.values()].filter(
    (toolset) => !toolset.isScriptOnly || decisionOf(policy, toolset).tier === "focus",
  );
  const targets = new Map(covered.map((toolset) => [toolset, decisionOf(policy, toolset)]));
  return { entries: [...choiceEntries(targets), ...leaveFocusEntries()] };
}

/** Withdraws the session's focus, profile, choices and tool rules, and enters the profiles that a new one `starts` in. */
export function planRestore(policy: Policy, starts: readonly Entry[] = []): Plan {
  const leaving =
    policy.ledger.profile || policy.ledger.isProfileChosen ? [ownEntry(ENTRY.profile, { cause: "default" })] : [];
  const { catalog, ledger } = leaving.length > 0 ? policyAfter(policy, leaving) : policy;
  // Another extension's entry can look like a choice, so only keys known to be toolsets' get a tombstone.
  const knownKeys = new Set(catalog.known.values().map(({ persistKey }) => persistKey));
  const keys = [...ledger.choices.keys()].filter((key) => key.startsWith(KEY_PREFIX) || knownKeys.has(key));
  const entries = [
    ...leaving,
    ...keys.map(tombstone),
    ...(ledger.focus ? leaveFocusEntries() : []),
    ...(ledger.rules.length > 0 ? [ownEntry(ENTRY.toolRules, { reset: true, rules: [] })] : []),
    ...releaseEntries({ catalog, ledger }, ledger.withheld),
    ...starts,
  ];
  return { entries, repair: "all" };
}

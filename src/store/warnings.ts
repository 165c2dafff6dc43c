import { type Drift, findDrift } from "../core/drift.ts";
import { listed } from "../core/text.ts";
import { STATE_WORDS } from "../core/toolset.ts";
import { subagentRefusal } from "../masking/child-policy.ts";
import type { Snapshot } from "./snapshot.ts";

/** What every report says above its rows: drift, unreadable files, and that a subagent masks nothing. */
export function selectWarnings(snapshot: Snapshot, drift: readonly Drift[] = findDrift(snapshot)): string[] {
  if (snapshot.parentPid) return [subagentRefusal(snapshot.parentPid).message, ...snapshot.problems];
  const mismatch = `Drift (intent mismatch): ${listed(drift.map(describeDrift), 4)}. Run /tbox sync to repair it.`;
  return [...(drift.length > 0 ? [mismatch] : []), ...snapshot.problems];
}

function describeDrift({ id, intent, missing, leaked }: Drift): string {
  const live = leaked.length > 0 ? `${leaked.length} active` : `${missing.length} inactive`;
  return `${id} (${STATE_WORDS[intent]}, but ${live})`;
}

import { type Drift, findDrift } from "../policy/drift.ts";
import { STATE_WORDS } from "../policy/toolset.ts";
import { Refusal } from "../util/refusal.ts";
import { listed } from "../util/text.ts";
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

export function subagentRefusal(parentPid: string): Refusal {
  return new Refusal(
    `This Pi is a subagent of process ${parentPid} (PI_TOOLMASKING_DEFER), so tbox changes nothing here; ` +
      `set piToolMasking.childPolicy to "settings" to govern subagents too.`,
  );
}

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import { messageOf, Refusal } from "../util/refusal.ts";
import { listed } from "../util/text.ts";
import type { Alignment, Reconciler } from "./reconciler.ts";

/** Runs a write. Unless Pi then has just what was asked for, puts the earlier tools back and throws a refusal. */
export function allOrNothing(pi: ExtensionAPI, reconciler: Reconciler, write: () => Alignment): Alignment {
  const before = pi.getActiveTools();
  let cause: string;
  try {
    const alignment = write();
    const asked = new Set([...before, ...alignment.added, ANCHOR_TOOL]);
    const wrong = [...alignment.refused, ...pi.getActiveTools().filter((name) => !asked.has(name))];
    if (wrong.length === 0) return alignment;
    cause = `Pi did not apply the change as asked (${listed(wrong)}).`;
  } catch (error) {
    cause = `Pi failed to change its tools (${messageOf(error)}).`;
  }
  const outcome = restore(pi, reconciler, before)
    ? "Nothing was changed."
    : "The earlier tools could not be restored either: run /tbox sync, or /reload.";
  throw new Refusal(`${cause} ${outcome}`);
}

function restore(pi: ExtensionAPI, reconciler: Reconciler, before: readonly string[]): boolean {
  const isRestored = (): boolean => JSON.stringify(pi.getActiveTools()) === JSON.stringify(before);
  // Pi puts a tool that comes back at the end, which reorders the prompt. From an empty set it takes our order.
  for (const names of [before, [], before]) {
    if (isRestored()) break;
    try {
      reconciler.setActive(reconciler.policy(), names);
    } catch {
      // Judged by the read-back, like a write that Pi ignored.
    }
  }
  return isRestored();
}

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { messageOf, Refusal } from "../core/refusal.ts";
import { listed } from "../core/text.ts";
import { ANCHOR_TOOL } from "../core/tool.ts";
import type { Alignment, Governor } from "./governor.ts";

/** Runs a write. Unless Pi then has just what was asked for, puts the earlier tools back and throws a refusal. */
export function allOrNothing(pi: ExtensionAPI, governor: Governor, write: () => Alignment): Alignment {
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
  const outcome = restore(pi, governor, before)
    ? "Nothing was changed."
    : "The earlier tools could not be restored either: run /tbox sync, or /reload.";
  throw new Refusal(`${cause} ${outcome}`);
}

function restore(pi: ExtensionAPI, governor: Governor, before: readonly string[]): boolean {
  const isRestored = (): boolean => JSON.stringify(pi.getActiveTools()) === JSON.stringify(before);
  // Pi puts a tool that comes back at the end, which reorders the prompt. From an empty set it takes our order.
  for (const names of [before, [], before]) {
    if (isRestored()) break;
    try {
      governor.setActive(governor.policy(), names);
    } catch {
      // Judged by the read-back, like a write that Pi ignored.
    }
  }
  return isRestored();
}

import { ANCHOR_TOOL } from "../policy/tool.ts";
import { messageOf, Refusal } from "../util/refusal.ts";
import { sameItems } from "../util/same-items.ts";
import { listed } from "../util/text.ts";
import type { Alignment, Writer } from "./writer.ts";

/** Runs a write. Unless Pi then has just what was asked for, puts the earlier tools back and throws a refusal. */
export function allOrNothing(writer: Writer, write: () => Alignment): Alignment {
  const before = writer.active();
  let cause: string;
  try {
    const alignment = write();
    const asked = new Set([...before, ...alignment.added, ANCHOR_TOOL]);
    const wrong = [...alignment.refused, ...writer.active().filter((name) => !asked.has(name))];
    if (wrong.length === 0) return alignment;
    cause = `Pi did not apply the change as asked (${listed(wrong)}).`;
  } catch (error) {
    cause = `Pi failed to change its tools (${messageOf(error)}).`;
  }
  const outcome = restore(writer, before)
    ? "Nothing was changed."
    : "The earlier tools could not be restored either: run /tbox sync, or /reload.";
  throw new Refusal(`${cause} ${outcome}`);
}

function restore(writer: Writer, before: readonly string[]): boolean {
  const isRestored = (): boolean => sameItems(writer.active(), before);
  // Pi puts a tool that comes back at the end, which reorders the prompt. From an empty set it takes our order.
  for (const names of [before, [], before]) {
    if (isRestored()) break;
    try {
      writer.set(names);
    } catch {
      // Judged by the read-back, like a write that Pi ignored.
    }
  }
  return isRestored();
}

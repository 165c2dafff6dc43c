// What has become of a tool result, as every view names it.
import type { Line } from "../cost/conversation.ts";
import type { Result } from "../history/results.ts";
import type { Snapshot } from "./snapshot.ts";

export type Fate = "folded" | "cut" | "kept";

/** Whether the next request carries our notes and cuts. */
export function isEdited(snapshot: Snapshot): boolean {
  return snapshot.effects.some(({ isEditing }) => isEditing?.(snapshot));
}

/** Undefined for one that is simply whole. A result from before a compaction has no line. */
export function fateOf(result: Result, line: Line | undefined, isEdited: boolean): Fate | undefined {
  if (result.isPinned) return "kept";
  if (!isEdited) return undefined;
  if ((line?.note ?? result.note) !== undefined) return "folded";
  return line && line.shownChars < result.chars ? "cut" : undefined;
}

/** What a view can do to the result with that entry. Each gives what to tell the user, or throws a refusal. */
export interface ResultActions {
  readonly fold: (id: string) => string;
  readonly keep: (id: string) => string;
}

// Which results stay whole however old they are.
import { pathsReadBy } from "../../history/result-kinds.ts";
import type { Result } from "../../history/results.ts";
import type { Terms } from "./settings.ts";

/** The user has asked to keep it, or its kind does not grow old. A list of things to do does, once there is a newer one. */
export function isProtected({ isPinned, kind, ran }: Result, { isExempt, isKept }: Terms): boolean {
  if (isPinned || (kind !== undefined && kind !== "todo")) return true;
  return ran.some((call) => isExempt(call.tool) || pathsReadBy(call).some(isKept));
}

/** "Added #3" is no list. */
const SHORTEST_LIST_CHARS = 250;

export function isTodoList({ kind, chars, message }: Result): boolean {
  return kind === "todo" && chars > SHORTEST_LIST_CHARS && !message.isError;
}

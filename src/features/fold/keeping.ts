// Which results stay whole however old they are.
import { pathsReadBy } from "../../history/result-kinds.ts";
import type { Result } from "../../history/results.ts";
import type { Terms } from "./settings.ts";

/** The user has asked to keep it, or its kind does not grow old. A list of things to do does, once there is a newer one. */
export function isProtected(result: Result, terms: Terms): boolean {
  return result.isPinned || (result.kind !== undefined && result.kind !== "todo") || isSparedBySettings(result, terms);
}

export function isSparedBySettings({ ran }: Result, { isExempt, isKept }: Terms): boolean {
  return ran.some((call) => isExempt(call.tool) || (isKept && pathsReadBy(call).some(isKept)));
}

/** "Added #3" is no list. */
const SHORTEST_LIST_CHARS = 250;

/** Names the list of things to do that a result is a version of, if it is one. */
export function listOf({ kind, chars, message, ran, path }: Result): string | undefined {
  if (kind !== "todo" || chars <= SHORTEST_LIST_CHARS || message.isError) return undefined;
  return path ?? ran[0].tool;
}

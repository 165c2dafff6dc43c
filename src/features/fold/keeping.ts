// Which results stay whole however old they are.
import { pathsReadBy } from "../../history/result-kinds.ts";
import type { Result } from "../../history/results.ts";
import type { Terms } from "./settings.ts";

/** A result that the user has asked to keep, or one of a kind that does not grow old. */
export function isProtected(result: Result, terms: Terms): boolean {
  return result.isPinned === true || isProtectedByRule(result, terms);
}

/** A list of things to do is not among them, as the next one takes its place. */
export function isProtectedByRule({ kind, ran }: Result, { isExempt, isKept }: Terms): boolean {
  if (kind !== undefined && kind !== "todo") return true;
  return ran.some((call) => isExempt(call.tool) || pathsReadBy(call).some(isKept));
}

/** "Added #3" is no list. */
const SHORTEST_LIST_CHARS = 250;

export function isTodoList({ kind, chars, message }: Result): boolean {
  return kind === "todo" && chars > SHORTEST_LIST_CHARS && !message.isError;
}

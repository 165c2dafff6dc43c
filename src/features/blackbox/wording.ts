import { grouped, plural } from "../../util/text.ts";
import type { BlackboxRecord } from "./record.ts";

/** Such as `failed`, `exit 1`, `2.4 s`. */
export function outcomeOf({ status, exitCode, durationMs, folded }: BlackboxRecord): string[] {
  const exit = exitCode === undefined ? undefined : `exit ${exitCode}`;
  return [status, exit, duration(durationMs), folded && "folded"].filter((part): part is string => Boolean(part));
}

export function duration(ms: number | undefined): string {
  if (ms === undefined) return "";
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

export function countOf(matches: number, total: number): string {
  return `${matches === total ? "" : `${grouped(matches)} of `}${plural(total, "record")}`;
}

export function emptyNote(isNew: boolean): string {
  return isNew ? "This session is new. /blackbox --session last opens the one before." : "No record matches.";
}

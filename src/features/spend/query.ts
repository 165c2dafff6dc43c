// Which sessions a report covers.
import { Refusal } from "../../util/refusal.ts";
import { localDay, midnight, plural, quoted } from "../../util/text.ts";

export const SCOPES = { all: "all projects", project: "this project", session: "this session" };
type Scope = keyof typeof SCOPES;

export interface Period {
  /** As `--since` takes it. */
  readonly word: string;
  readonly label: string;
  /** The local midnight that it starts at. Undefined for all time. */
  readonly since: number | undefined;
}

export interface Query {
  readonly period: Period;
  readonly scope: Scope;
}

export const USUAL_PERIOD = "30d";
/** In the order in which a key goes through them. */
export const PERIODS = [USUAL_PERIOD, "7d", "today", "90d", "all"];

const LENGTH = /^(\d{1,4}) *(d|days?|w|weeks?)$/;
const DATE = /^(\d{4})-(\d\d?)-(\d\d?)$/;

/** A length counts whole days, today among them, so that no bar of the graph is a part of one. */
export function readPeriod(typed: string, now = Date.now()): Period {
  const word = typed.trim().toLowerCase();
  if (word === "all") return { word, label: "All time", since: undefined };
  if (word === "today") return { word, label: "Today", since: midnight(now, 0) };
  if (word === "yesterday") return { word, label: "Since yesterday", since: midnight(now, -1) };
  const [, count, unit] = LENGTH.exec(word) ?? [];
  const days = Number(count) * (unit?.startsWith("w") ? 7 : 1);
  if (days > 0) return { word, label: `Last ${plural(days, "day")}`, since: midnight(now, 1 - days) };

  const [year = 0, month = 0, day = 0] = DATE.exec(word)?.slice(1).map(Number) ?? [];
  const date = new Date(year, month - 1, day);
  if (date.getFullYear() !== year || date.getMonth() !== month - 1 || date.getDate() !== day)
    throw new Refusal(
      `${quoted(typed)} is no period. --since takes days (7d), weeks (2w), a date (${localDay(now)}), today or all.`,
    );
  if (date.getTime() > now) throw new Refusal(`${word} is in the future. Give --since a date up to ${localDay(now)}.`);
  return { word, label: `Since ${localDay(date.getTime())}`, since: date.getTime() };
}

export function withNextPeriod(query: Query, now: number): Query {
  return { ...query, period: readPeriod(after(PERIODS, query.period.word), now) };
}

export function withNextScope(query: Query): Query {
  return { ...query, scope: after(Object.keys(SCOPES), query.scope) as Scope };
}

function after(words: readonly string[], word: string): string {
  return words[(words.indexOf(word) + 1) % words.length] ?? word;
}

// The bill over time.
import { type Amount, noEvents, type Page } from "../../archive/statement.ts";
import { localDay, midnight } from "../../util/text.ts";
import type { Group } from "./groups.ts";
import type { Filter } from "./selection.ts";
import type { Request } from "./session-detail.ts";

export interface Point extends Amount {
  readonly label: string;
  readonly events: Page["events"];
}

export interface Graph {
  readonly each: "day" | "request";
  readonly points: readonly Point[];
}

/** Ten years. A clock that was once wrong must not make a graph of a million days. */
const MOST_DAYS = 3_660;
const IDLE = { cost: 0, tokens: 0, events: noEvents() };

/** Every day of the period has a point, also one on which nothing was spent. */
export function dayGraph(days: readonly Group[], { since, day }: Filter, now: number): Graph {
  const byDay = new Map(days.map((group) => [group.key, group]));
  const spent = [...byDay.keys()].sort();
  const first = since === undefined ? spent[0] : localDay(since);
  const points: Point[] = [];
  for (let back = 0; first !== undefined && day === undefined && back < MOST_DAYS; back++) {
    const label = localDay(midnight(now, -back));
    if (label < first) break;
    const { cost, tokens, events } = byDay.get(label) ?? IDLE;
    points.push({ label, cost, tokens, events });
  }
  return { each: "day", points: points.reverse() };
}

export function requestGraph(requests: readonly Request[]): Graph {
  return { each: "request", points: requests.map((request, at) => ({ ...request, label: `request ${at + 1}` })) };
}

import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";

export interface SessionUsage {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly cost: number;
}

/** As Pi's `/session` adds it up: every branch, with summaries, cache warming and what tools spent. */
export function totalUsage(entries: readonly SessionEntry[]): SessionUsage {
  const total = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };
  for (const entry of entries) {
    const { usage } = (entry.type === "message" ? entry.message : entry) as Partial<Pick<AssistantMessage, "usage">>;
    if (!usage) continue;
    for (const key of ["input", "output", "cacheRead", "cacheWrite"] as const) total[key] += usage[key] ?? 0;
    total.cost += usage.cost?.total ?? 0;
  }
  return total;
}

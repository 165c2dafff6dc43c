// What providers have counted and charged, as a session records it.
import type { Usage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { type JsonObject, objectIn } from "../util/json.ts";
import { sum } from "../util/lists.ts";

export interface SessionUsage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cost: number;
}

/** Below this, two counts may be equal by chance. */
const TELLING_TOKENS = 64;

export function noUsage(): SessionUsage {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };
}

export function addUsage(
  total: SessionUsage,
  { input, output, cacheRead, cacheWrite }: Omit<SessionUsage, "cost">,
  cost: number,
): void {
  total.input += input;
  total.output += output;
  total.cacheRead += cacheRead;
  total.cacheWrite += cacheWrite;
  total.cost += cost;
}

/** As Pi's `/session` adds it up: every branch, with summaries, cache warming and what tools spent. */
export function totalUsage(entries: readonly SessionEntry[]): SessionUsage {
  const total = noUsage();
  for (const usage of entries.map(usageOf)) if (usage) addUsage(total, usage, usage.cost.total);
  return total;
}

/** What an entry was billed, if anything. */
export function usageOf(entry: SessionEntry): Usage | undefined {
  const { usage } = objectIn(entry.type === "message" ? entry.message : entry);
  return usage ? completeUsage(usage) : undefined;
}

/** Old sessions, other extensions and some servers leave counts out. */
export function completeUsage(stored: unknown): Usage {
  const usage = objectIn(stored);
  const cost = objectIn(usage.cost);
  if (hasCounts(usage) && hasCounts(cost) && isAmount(cost.total)) return stored as Usage;
  const amountsIn = (given: typeof usage): Record<string, number> =>
    Object.fromEntries(COUNTS.map((key) => [key, isAmount(given[key]) ? Number(given[key]) : 0]));
  const itemised = amountsIn(cost);
  const total = [cost.total, usage.cost].find(isAmount) ?? sum(Object.values(itemised));
  return { ...usage, ...amountsIn(usage), cost: { ...itemised, total } } as Usage;
}

const COUNTS = ["input", "output", "cacheRead", "cacheWrite"];

function hasCounts({ input, output, cacheRead, cacheWrite }: JsonObject): boolean {
  return isAmount(input) && isAmount(output) && isAmount(cacheRead) && isAmount(cacheWrite);
}

function isAmount(value: unknown): boolean {
  return Number.isFinite(value) && (value as number) >= 0;
}

/** Some servers report the tokens that they write to their cache as input too. */
export function isCountedTwice({ input, cacheWrite }: Usage): boolean {
  return input === cacheWrite && input >= TELLING_TOKENS;
}

export function countedOnce(usage: Usage): Usage {
  return isCountedTwice(usage) ? { ...usage, input: 0 } : usage;
}

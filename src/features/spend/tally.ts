// Many pages as one.
import type { Amount, Head, Lever, Page, Table } from "../../archive/statement.ts";
import { addAmount, addCount, addGain, newPage, newTable, noGain } from "../../archive/statement.ts";
import { partsOf } from "../../archive/totals.ts";
import { addUsage } from "../../history/usage.ts";
import { eachInTurn } from "../../util/pace.ts";
import type { Slice } from "./selection.ts";

export interface Tally extends Amount, Pick<Page, "usage" | "requests" | "calls" | "skillUses" | "events" | "fold"> {
  readonly sessions: number;
  /** By `partKey`, those of the heads too. */
  readonly parts: Table<Amount>;
  /** Each with what one of its characters came to, lost caches included. */
  readonly heads: readonly (readonly [Head, Amount])[];
  readonly lookups: Page["lookups"];
  /** By tool, the sessions that would have had to look it up. */
  readonly lookupCounts: Table<number>;
  /** By model, as a cap is one model's. */
  readonly caps: ReadonlyMap<string, Lever>;
}

export async function tallyOf(slices: readonly Slice[], signal?: AbortSignal): Promise<Tally> {
  const total = newPage("", "");
  const heads = new Map<string, Head>();
  const caps = new Map<string, Lever>();
  const lookupCounts = newTable<number>();
  const addSlice = ({ statement, pages }: Slice): void => {
    for (const head of statement.heads) heads.set(head.id, head);
    for (const tool of new Set(pages.flatMap(({ lookups }) => Object.keys(lookups)))) addCount(lookupCounts, tool);
    for (const page of pages) {
      addPage(total, page);
      const cap = caps.get(page.model) ?? { would: noGain(), has: noGain() };
      caps.set(page.model, cap);
      addLever(cap, page.cap);
    }
  };
  await eachInTurn(slices, addSlice, signal);
  return {
    ...total,
    cost: total.usage.cost,
    sessions: slices.length,
    parts: partsOf([total], [...heads.values()]),
    heads: [...heads.values()].flatMap((head) => {
      const each = total.heads[head.id];
      const lost = total.headLosses[head.id]?.cost ?? 0;
      return each ? [[head, { ...each, cost: each.cost + lost }] as const] : [];
    }),
    lookupCounts,
    caps,
  };
}

function addPage(total: Page, page: Page): void {
  addUsage(total.usage, page.usage, page.usage.cost);
  total.tokens += page.tokens;
  total.requests += page.requests;
  for (const book of ["parts", "heads", "headLosses", "lookups"] as const)
    for (const [key, { cost, tokens }] of Object.entries(page[book])) addAmount(total[book], key, cost, tokens);
  for (const book of ["calls", "skillUses", "events"] as const)
    for (const [key, count] of Object.entries(page[book])) addCount(total[book], key, count);
  addLever(total.fold, page.fold);
}

function addLever(total: Lever, lever: Lever): void {
  addGain(total.would, lever.would);
  addGain(total.has, lever.has);
}

/** What amounts are compared by: dollars, or tokens where nothing had a price. */
export function unitOf({ cost }: Amount): keyof Amount {
  return cost > 0 ? "cost" : "tokens";
}

export function dearestFirst(a: Amount, b: Amount): number {
  return b.cost - a.cost || b.tokens - a.tokens;
}

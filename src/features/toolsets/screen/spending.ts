// What each tool, skill and context file has cost in the open session, as its statement has it.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { auditOpen } from "../../../archive/open-session.ts";
import { type Amount, splitKey, type Table } from "../../../archive/statement.ts";
import { partsOf } from "../../../archive/totals.ts";
import { basisFor } from "../../../pi/archive-reading.ts";
import type { Needs } from "../../feature.ts";

export interface Spending {
  /** False where no request had a price, and then the tokens stand for the dollars. */
  readonly isPriced: boolean;
  /** By a part such as `tool:read`, what its declaration, its calls and its results came to. */
  readonly parts: ReadonlyMap<string, readonly (Amount & { readonly detail: string })[]>;
}

export async function readSpending(
  session: Needs<"store" | "books">,
  ctx: ExtensionContext,
  signal: AbortSignal,
): Promise<Spending> {
  const options = { basis: basisFor(session, ctx), skipsReplays: true, signal };
  const { pages, heads } = await auditOpen(ctx.sessionManager, options);
  return spendingOf(partsOf(pages, heads));
}

export function spendingOf(table: Table<Amount>): Spending {
  const amounts = Object.entries(table).map(([key, amount]) => {
    const [part, detail] = splitKey(key);
    return { ...amount, part, detail };
  });
  return { isPriced: amounts.some(({ cost }) => cost > 0), parts: Map.groupBy(amounts, ({ part }) => part) };
}

// Adds up the parts of pages.
import { type Amount, addAmount, type Head, newTable, type Page, type Table } from "./statement.ts";

/** By `partKey`, with each of the distinct `heads` divided into its own parts. They add up to what the pages were billed. */
export function partsOf(pages: readonly Page[], heads: readonly Head[]): Table<Amount> {
  const parts = newTable<Amount>();
  const perChar = newTable<Amount>();
  for (const page of pages) {
    for (const [key, { cost, tokens }] of Object.entries(page.parts)) addAmount(parts, key, cost, tokens);
    for (const [id, { cost, tokens }] of Object.entries(page.heads)) addAmount(perChar, id, cost, tokens);
  }
  for (const head of heads) {
    const each = perChar[head.id];
    if (!each) continue;
    for (const [key, chars] of Object.entries(head.parts))
      addAmount(parts, key, each.cost * chars, each.tokens * chars);
  }
  return parts;
}

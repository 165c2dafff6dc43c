// Amounts in words.
import type { Amount } from "../../archive/statement.ts";
import { dollars } from "../../cost/estimate.ts";
import { grouped } from "../../util/text.ts";

/** `$12.40`, or `3.1M tokens`. */
export function describeAmount(amount: Amount, unit: keyof Amount): string {
  return unit === "cost" ? money(amount.cost) : `${shortCount(amount.tokens)} tokens`;
}

/** In cents where it has any, so that a column of them lines up. */
export function money(cost: number): string {
  const size = Math.abs(cost);
  const text =
    size === 0 ? "$0" : size < 0.01 ? dollars(size) : `$${size.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ",")}`;
  return cost < 0 ? `−${text}` : text;
}

/** `950`, `12k`, `3.1M`. */
export function shortCount(count: number): string {
  const size = Math.abs(count);
  const [unit, letter] = size >= 999.5e6 ? [1e9, "B"] : size >= 999.5e3 ? [1e6, "M"] : [1e3, "k"];
  return size < 10_000 ? grouped(count) : `${(count / unit).toFixed(size < unit * 9.95 ? 1 : 0)}${letter}`;
}

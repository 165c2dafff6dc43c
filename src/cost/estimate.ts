// Characters of the prompt and the tools, as tokens and as money.
import { plural } from "../util/text.ts";
import type { Tariff } from "./tariff.ts";

/** Characters, and what they come to in each request. `null` where the model does not say. */
export interface Estimate {
  readonly chars: number;
  readonly tokens: number;
  /** A fraction of the context window. */
  readonly contextShare: number | null;
  /** Dollars at the input price, and when read from the provider's cache. */
  readonly price: number | null;
  readonly cachedPrice: number | null;
}

export function tokensIn(chars: number, { headCharsPerToken }: Tariff): number {
  return Math.round(chars / headCharsPerToken);
}

/** The tokens of a context window, less some for the answer. */
export function roomForRequest(contextWindow: number): number {
  return contextWindow - Math.min(4_000, contextWindow / 10);
}

export function estimate(chars: number, tariff: Tariff, tokens = tokensIn(chars, tariff)): Estimate {
  const window = tariff.model?.contextWindow ?? 0;
  return {
    chars,
    tokens,
    contextShare: window > 0 ? tokens / window : null,
    price: priceOf(tokens, tariff),
    cachedPrice: tariff.model?.cost.cacheRead ? priceOf(tokens * tariff.cached, tariff) : null,
  };
}

/** Of tokens at the plain input price. */
export function priceOf(tokens: number, { inputPrice }: Tariff): number | null {
  return inputPrice > 0 ? (tokens * inputPrice) / 1e6 : null;
}

export function dollars(price: number): string {
  if (price > 0 && price < 0.00005) return "<$0.0001";
  return `$${price.toFixed(price < 1 ? 4 : 2)}`;
}

export function percent(fraction: number): string {
  if (fraction > 0 && fraction < 0.0005) return "<0.1%";
  return `${(fraction * 100).toFixed(fraction < 0.0995 ? 1 : 0)}%`;
}

/** `$0.0093, or $0.0009 cached`. Blank for a model with no prices. */
export function describePrice({ price, cachedPrice }: Omit<Estimate, "chars">): string {
  if (price === null) return "";
  return cachedPrice === null ? dollars(price) : `${dollars(price)}, or ${dollars(cachedPrice)} cached`;
}

/** `3,100 tokens a request ($0.0093, or $0.0009 cached)` */
export function describeEstimate(amount: Estimate): string {
  const price = describePrice(amount);
  return `${plural(amount.tokens, "token")} a request${price && ` (${price})`}`;
}

/** What many requests came to: `41,200 tokens ($0.0124)`. */
export function describeTotal(tokens: number, cost: number | null): string {
  return `${plural(Math.round(tokens), "token")}${cost ? ` (${dollars(cost)})` : ""}`;
}

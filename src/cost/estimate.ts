import { grouped } from "../util/text.ts";
import type { Model, Rates } from "./wire.ts";

/** Pi's own rule of thumb. */
export const CHARS_PER_TOKEN = 4;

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

export function tokensIn(chars: number): number {
  return Math.round(chars / CHARS_PER_TOKEN);
}

/** The tokens of a context window, less some for the answer. */
export function roomForRequest(contextWindow: number): number {
  return contextWindow - Math.min(4_000, contextWindow / 10);
}

export function estimate(chars: number, model: Model | undefined): Estimate {
  const tokens = tokensIn(chars);
  const rates = ratesOf(model, Math.max(tokens, model?.contextTokens ?? 0));
  return {
    chars,
    tokens,
    contextShare: model && model.contextWindow > 0 ? tokens / model.contextWindow : null,
    price: priceOf(tokens, rates?.input),
    cachedPrice: priceOf(tokens, rates?.cacheRead),
  };
}

/** A request is billed whole at the highest tier that it reaches. */
export function ratesOf(model: Model | undefined, requestTokens: number): Rates | undefined {
  const tiers = model?.cost.tiers?.toSorted((a, b) => b.inputTokensAbove - a.inputTokensAbove);
  return tiers?.find(({ inputTokensAbove }) => requestTokens > inputTokensAbove) ?? model?.cost;
}

export function priceOf(tokens: number, perMillion = 0): number | null {
  return perMillion > 0 ? (tokens * perMillion) / 1e6 : null;
}

export function dollars(price: number): string {
  if (price > 0 && price < 0.00005) return "<$0.0001";
  return `$${price.toFixed(price < 1 ? 4 : 2)}`;
}

export function percent(fraction: number): string {
  if (fraction > 0 && fraction < 0.0005) return "<0.1%";
  return `${(fraction * 100).toFixed(fraction < 0.0995 ? 1 : 0)}%`;
}

/** `12,400 chars (~3,100 tokens, $0.0093)` */
export function describeEstimate({ chars, tokens, price }: Estimate): string {
  return `${grouped(chars)} chars (~${grouped(tokens)} tokens${price === null ? "" : `, ${dollars(price)}`})`;
}

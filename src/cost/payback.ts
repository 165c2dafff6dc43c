import { CHARS_PER_TOKEN, ratesOf } from "./estimate.ts";
import type { Model } from "./wire.ts";

/** A session that has only begun is taken to last this many more requests. */
const FEWEST_AHEAD = 20;

/** What a token costs when it is sent anew, and when it is read from the cache. With no prices, only their ratio holds. */
export function cacheRates(model: Model | undefined, requestTokens: number): { anew: number; cached: number } {
  const { input = 0, cacheWrite = 0, cacheRead = 0 } = ratesOf(model, requestTokens) ?? {};
  return { anew: Math.max(input, cacheWrite) || 1, cached: cacheRead || (input || cacheWrite || 1) / 10 };
}

/** How many requests it takes until what each saves has paid for billing the prefix again. */
export function requestsToRepay(savedChars: number, rebilledTokens: number, model: Model | undefined): number {
  if (savedChars <= 0) return Infinity;
  const { anew, cached } = cacheRates(model, rebilledTokens);
  return Math.ceil((rebilledTokens * Math.max(0, anew - cached)) / ((savedChars / CHARS_PER_TOKEN) * cached));
}

/** Nothing tells when a session will end, so it is taken to go on for as long as it has. */
export function requestsAhead(requestsSoFar: number): number {
  return Math.max(FEWEST_AHEAD, requestsSoFar);
}

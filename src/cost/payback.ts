import type { Tariff } from "./tariff.ts";

/** A session that has only begun is taken to last this many more requests. */
const FEWEST_AHEAD = 20;

/** How many requests it takes until what each saves has paid for billing the prefix again. */
export function requestsToRepay(savedTokens: number, rebilledTokens: number, { anew, cached }: Tariff): number {
  if (savedTokens <= 0) return Infinity;
  return Math.ceil((rebilledTokens * Math.max(0, anew - cached)) / (savedTokens * cached));
}

/** Nothing tells when a session will end, so it is taken to go on for as long as it has. */
export function requestsAhead(requestsSoFar: number): number {
  return Math.max(FEWEST_AHEAD, requestsSoFar);
}

import { describeEstimate, dollars, priceOf } from "../core/estimate.ts";
import { grouped, listed } from "../core/text.ts";
import { rebilledTokens, type StillSent } from "./cache.ts";
import type { Snapshot } from "./snapshot.ts";

/** Empty unless the next request breaks the provider's cache. */
export function describeRebill(snapshot: Snapshot): string {
  const tokens = rebilledTokens(snapshot);
  if (tokens === 0) return "";
  const cost = snapshot.pricer().basis.model?.cost;
  const price = priceOf(tokens, cost?.cacheWrite || cost?.input);
  const amount = `about ${grouped(tokens)} tokens${price === null ? "" : ` (${dollars(price)})`}`;
  return `The next request re-bills the cached prefix once: ${amount}.`;
}

/** Says what is paid for although it is off, and what ends that. */
export function describeStillSent(stillSent: StillSent): string[] {
  const { tools, needsRequest, inCodemode } = stillSent;
  const remedy = `${needsRequest ? "after your next prompt, " : ""}/compact drops them, as does a new session`;
  const declarations =
    `Still sent and billed: earlier declarations of ${listed(tools, 2)}, ${describeEstimate(stillSent)}. ` +
    `This provider keeps them to keep its cache; ${remedy}.`;
  const listing =
    `Still sent and billed in codemode's part of the prompt, though off: ${listed(inCodemode, 4)}. ` +
    "Disabling the extension that brings a tool drops it.";
  return [...(tools.length > 0 ? [declarations] : []), ...(inCodemode.length > 0 ? [listing] : [])];
}

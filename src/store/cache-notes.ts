import { describeEstimate, dollars, priceOf } from "../cost/estimate.ts";
import { grouped, listed } from "../util/text.ts";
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

/** Says which declarations are paid for although the model cannot use them, and what ends that. */
export function describeStillSent(stillSent: StillSent): string {
  const { tools, needsRequest } = stillSent;
  if (tools.length === 0) return "";
  return (
    `Still sent and billed: earlier declarations of ${listed(tools, 2)}, ${describeEstimate(stillSent)}. ` +
    `This provider keeps them to keep its cache; ${needsRequest ? "after your next prompt, " : ""}` +
    "/compact drops them, as does a new session."
  );
}

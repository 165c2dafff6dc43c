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

/** For reports, which also name the masked tools that Pi goes on listing for scripts. */
export function stillSentWarnings(stillSent: StillSent): string[] {
  const listing =
    `Off, but still listed in codemode's part of the prompt: ${listed(stillSent.inCodemode, 4)}. ` +
    "Only disabling its extension drops such a tool.";
  return [describeStillSent(stillSent), stillSent.inCodemode.length > 0 ? listing : ""].filter(Boolean);
}

import { describeEstimate, dollars, type Estimate, estimate, priceOf, ratesOf } from "../cost/estimate.ts";
import { type Forecast, forecast } from "../cost/request/forecast.ts";
import { toolsAfter } from "../cost/request/patch.ts";
import { changeStyle } from "../cost/wire.ts";
import { sum } from "../util/lists.ts";
import { grouped, listed } from "../util/text.ts";
import { setupOf } from "./metering.ts";
import type { Snapshot } from "./snapshot.ts";

/** What requests pay for although the model cannot use it. */
export interface StillSent extends Estimate {
  readonly tools: readonly string[];
  /** A compaction keeps what the last request offered, so it drops these only after one more request. */
  readonly needsRequest: boolean;
}

/** What a change does to the next request. */
export interface Effect {
  /** In characters, negative for a saving. */
  readonly growth: number;
  readonly next: Forecast;
}

export function effectOf(before: Snapshot, after: Snapshot): Effect {
  const [history, earlier] = [after.history(), setupOf(before)];
  const next = forecast(history, setupOf(after), earlier);
  return { growth: next.chars - forecast(history, earlier).chars, next };
}

export function selectStillSent(snapshot: Snapshot, stale = stillSentChars(snapshot)): StillSent {
  const tools = [...stale.keys()];
  const sent = toolsAfter(tools.length > 0 ? snapshot.history().patches : []);
  return {
    ...estimate(sum(stale.values()), snapshot.pricer().basis.model),
    tools,
    needsRequest: tools.some((name) => sent.has(name) && (snapshot.masked.has(name) || !snapshot.active.has(name))),
  };
}

/** By tool, the characters of declarations that the model no longer uses and the next request carries anyway. */
export function stillSentChars(snapshot: Snapshot, pricer = snapshot.pricer()): Map<string, number> {
  const chars = new Map<string, number>();
  if (changeStyle(pricer.basis.model) !== "append") return chars;
  for (const tool of snapshot.forecast().stale)
    chars.set(tool.name, (chars.get(tool.name) ?? 0) + pricer.declarationChars(tool));
  return chars;
}

/** Empty unless the next request breaks the provider's cache. */
export function describeRebill(snapshot: Snapshot, { rebilledTokens: tokens }: Forecast): string {
  if (tokens === 0) return "";
  const rates = ratesOf(snapshot.pricer().basis.model, tokens);
  const price = priceOf(tokens, rates?.cacheWrite || rates?.input);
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

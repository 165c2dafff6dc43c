import { describeEstimate, dollars, type Estimate, estimate, priceOf, ratesOf } from "../cost/estimate.ts";
import { requestsAhead, requestsToRepay } from "../cost/payback.ts";
import { type Forecast, forecast } from "../cost/request/forecast.ts";
import type { Setup } from "../cost/request/next-patch.ts";
import { toolsAfter } from "../cost/request/patch.ts";
import { changeStyle } from "../cost/wire.ts";
import { sum } from "../util/lists.ts";
import { grouped, listed, plural } from "../util/text.ts";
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
  const history = after.history();
  // Where we saw the last request, each snapshot's own forecast holds, which the next change will start from.
  const next = history.sent ? after.forecast() : forecast(history, setupOf(after), setupOf(before));
  return { growth: next.chars - before.forecast().chars, next };
}

/** What a step that is yet to be taken would do to this session's bill. `--json` prints it. */
export interface Outlook {
  /** What each request would save. */
  readonly chars: number;
  readonly rebilledTokens: number;
  /** The requests that it takes to repay that. Null if none would. */
  readonly requestsToRepay: number | null;
  /** The blocks of reasoning that it would cost the model. No saving is worth that. */
  readonly droppedThinking: number;
  readonly lowersBill: boolean;
}

export function outlookOf(snapshot: Snapshot, step: Partial<Setup>): Outlook {
  const [history, now, before] = [snapshot.history(), setupOf(snapshot), snapshot.forecast()];
  const next = forecast(history, { ...now, ...step }, now);
  const chars = before.chars - next.chars;
  // A change that is already waiting has lost the cache anyway.
  const rebilledTokens = before.rebilledTokens > 0 ? 0 : next.rebilledTokens;
  const requests = requestsToRepay(chars, rebilledTokens, now.pricer.basis.model);
  const droppedThinking = rebilledTokens > 0 ? history.boundThinking : 0;
  const lowersBill = droppedThinking === 0 && requests <= requestsAhead(history.requests);
  return {
    chars,
    rebilledTokens,
    requestsToRepay: requests === Infinity ? null : requests,
    droppedThinking,
    lowersBill,
  };
}

/** Why a step that saves in a new session does not in this one. */
export function describeSetback({ rebilledTokens, requestsToRepay, droppedThinking }: Outlook): string {
  if (droppedThinking > 0)
    return `it would drop ${plural(droppedThinking, "thinking block")} of this model's reasoning`;
  return requestsToRepay === null
    ? "this provider goes on billing what was sent"
    : `it costs the cache about ${grouped(rebilledTokens)} tokens, which take ${plural(requestsToRepay, "request")} to repay`;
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
export function describeRebill(
  snapshot: Snapshot,
  { rebilledTokens: tokens }: Pick<Forecast, "rebilledTokens">,
  growth = 0,
  dropped = snapshot.history().boundThinking,
): string {
  if (tokens === 0) return "";
  const { model } = snapshot.pricer().basis;
  const rates = ratesOf(model, tokens);
  const price = priceOf(tokens, rates?.cacheWrite || rates?.input);
  const amount = `about ${grouped(tokens)} tokens${price === null ? "" : ` (${dollars(price)})`}`;
  const repaid =
    growth < 0
      ? ` The saving repays that in about ${plural(Math.max(1, requestsToRepay(-growth, tokens, model)), "request")}.`
      : "";
  const reasoning =
    dropped > 0
      ? `\nThis model ties its reasoning to what came before, so the change drops ${plural(dropped, "thinking block")}.`
      : "";
  return `The next request re-bills the cached prefix once: ${amount}.${repaid}${reasoning}`;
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

import type { NextTurn } from "../cost/books.ts";
import { describeEstimate, dollars, type Estimate, estimate, priceOf, tokensIn } from "../cost/estimate.ts";
import { requestsAhead, requestsToRepay } from "../cost/payback.ts";
import { forecast } from "../cost/request/forecast.ts";
import type { Setup } from "../cost/request/next-patch.ts";
import { toolsAfter } from "../cost/request/patch.ts";
import { entryChars, skillsDescribedIn } from "../cost/skills.ts";
import { appendsSections, changeStyle } from "../cost/wire.ts";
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
  readonly savedTokens: number;
  readonly next: NextTurn;
}

export function effectOf(before: Snapshot, after: Snapshot): Effect {
  const history = after.history();
  // Where we saw the last request, each snapshot's own forecast holds, which the next change will start from.
  const head = history.sent ? after.forecast() : forecast(history, setupOf(after), setupOf(before));
  const next = after.nextRequest(head);
  // A batch that only takes the moment of a lost cache is no effect of the change.
  const isSwitched = after.effects.some(({ isEditing }) => isEditing?.(before) !== isEditing?.(after));
  const spared = isSwitched ? next.sparedChars - before.nextRequest().sparedChars : 0;
  const sparedTokens = isSwitched ? next.sparedTokens - before.nextRequest().sparedTokens : 0;
  const growth = head.chars - before.forecast().chars;
  return { growth: growth - spared, savedTokens: sparedTokens - tokensIn(growth, after.tariff()), next };
}

/** What a step that is yet to be taken would do to this session's bill. `--json` prints it. */
export interface Outlook {
  /** What each request would save. */
  readonly chars: number;
  readonly tokens: number;
  readonly rebilledTokens: number;
  /** The requests that it takes to repay that. Null if none would. */
  readonly requestsToRepay: number | null;
  /** The blocks of reasoning that it would cost the model. No saving is worth that. */
  readonly droppedThinking: number;
  readonly lowersBill: boolean;
}

export function outlookOf(snapshot: Snapshot, step: Partial<Setup>): Outlook {
  const now = setupOf(snapshot);
  const head = forecast(snapshot.history(), { ...now, ...step }, now);
  const chars = snapshot.forecast().chars - head.chars;
  const tokens = tokensIn(chars, snapshot.tariff());
  // A change that is already waiting has lost the cache anyway.
  const { rebilledTokens = 0, droppedThinking = 0 } = snapshot.forecast().keepsHead ? snapshot.nextRequest(head) : {};
  const requests = requestsToRepay(tokens, rebilledTokens, snapshot.tariff());
  const lowersBill = droppedThinking === 0 && requests <= requestsAhead(snapshot.history().requests);
  return {
    chars,
    tokens,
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
    ...estimate(sum(stale.values()), snapshot.tariff()),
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

/** Empty unless the next request breaks the provider's cache, or costs the model its reasoning. */
export function describeRebill(snapshot: Snapshot, next = snapshot.nextRequest(), savedTokens = 0): string {
  const { rebilledTokens: tokens, droppedThinking } = next;
  const tariff = snapshot.tariff();
  const price = priceOf(tokens * tariff.anew, tariff);
  const amount = `about ${grouped(tokens)} tokens${price === null ? "" : ` (${dollars(price)})`}`;
  const requests = plural(Math.max(1, requestsToRepay(savedTokens, tokens, tariff)), "request");
  const repaid = savedTokens > 0 ? ` The saving repays that in about ${requests}.` : "";
  const dropped = plural(droppedThinking, "thinking block");
  const sentences = [
    tokens > 0 && tariff.hasCache && `The next request re-bills the cached prefix once: ${amount}.${repaid}`,
    droppedThinking > 0 && `This model ties its reasoning to what came before, so the change drops ${dropped}.`,
  ];
  return sentences.filter(Boolean).join("\n");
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

/** The same for skills. A provider that appends a changed section goes on billing the earlier one. */
export function describeStaleSkills(snapshot: Snapshot): string {
  const { basis } = snapshot.pricer();
  if (!appendsSections(basis.model)) return "";
  const texts = snapshot.forecast().parts.flatMap((part) => ("text" in part ? part.text : []));
  const described = skillsDescribedIn(texts.join("\n"));
  const stale = snapshot.skills.filter(({ name, state }) => state !== "on" && described.has(name));
  if (stale.length === 0) return "";
  const { tokens, price } = estimate(sum(stale.map((skill) => entryChars(skill, basis))), snapshot.tariff());
  return (
    `Still sent and billed: the earlier text of ${plural(stale.length, "skill")}, about ${grouped(tokens)} tokens` +
    `${price === null ? "" : ` (${dollars(price)})`}. This provider keeps it to keep its cache; ` +
    "after your next prompt, /compact drops it, as does a new session."
  );
}

// Whether to fold now, and what. The live request and every replay ask this one function.
import { hitsOf } from "../../cost/cache.ts";
import type { Decision, Moment } from "../../cost/edit.ts";
import { roomForRequest } from "../../cost/estimate.ts";
import { requestsAhead } from "../../cost/payback.ts";
import { sum } from "../../util/lists.ts";
import { type Candidate, findCandidates, NOTHING_RECENT, recentPart } from "./candidates.ts";
import type { Terms } from "./settings.ts";

/** Room for one more full-size result, so that Pi's own check, which comes before ours, finds the window not full. */
const HEADROOM = { tokens: 13_000, mostOfLimit: 0.2 };
/** A batch that frees less of the room than this would soon need another, and a compaction is then cheaper. */
const LEAST_FREED = 1 / 3;
/** If the session ends right after a batch, it has lost at most this share of its bill. */
const MOST_LOSS = 0.05;
/** A little later than is cheapest costs almost nothing, and hides less of what the model still needs. */
const PATIENCE = 1.3;

/** The tokens that a request may have: Pi's limit, or what the window takes where Pi never compacts. */
export function roomOf({ limit, tariff }: Moment): number {
  return limit ?? roomForRequest(tariff.model?.contextWindow || Infinity);
}

export function decide(moment: Moment, terms: Terms): Decision | undefined {
  const { conversation, tariff, loss, limit, isFull } = moment;
  const room = roomOf(moment);
  // With no compaction to fall back on, a request that does not fit would end the session.
  const overflows = limit === undefined && conversation.tokens > room;
  if (tariff.isBound && !isFull && !overflows) return undefined;

  const isRecent = recentPart(moment, terms);
  const isNearlyFull = conversation.tokens + Math.min(HEADROOM.tokens, room * HEADROOM.mostOfLimit) > room;
  // If the user has just folded something or brought it back, that request is theirs.
  const isDue =
    conversation.firstChanged === Infinity &&
    worthFolding(findCandidates(moment, terms, isRecent, true), moment).length > 0;
  if (!isDue && !isFull && !isNearlyFull && !loss) return undefined;

  const candidates = findCandidates(moment, terms, isRecent);
  const freed = sum(candidates.map(({ saved }) => saved));
  const fits = conversation.tokens - freed < room;
  if (overflows) return batch("window", fits ? candidates : findCandidates(moment, terms, NOTHING_RECENT));
  // A compaction could not free the prompt either, or what the model has yet to answer.
  const fixed = conversation.head + sum(conversation.unanswered.map((line) => conversation.tokensOf(line)));
  const makesRoom = fits && freed >= (room - fixed) * LEAST_FREED;
  if (isFull) return makesRoom ? batch("window", candidates) : undefined;
  // The user may go back to a model whose reasoning is bound to the earlier results.
  const lastBound = conversation.lines.findLastIndex(({ isBound }) => isBound);
  const harmless = candidates.filter(({ place }) => place > lastBound);
  if (loss) return batch(loss === "prompt" ? "tools" : loss, harmless);
  if (isNearlyFull && makesRoom && lastBound < 0) return batch("window", candidates);
  return isDue ? batch("saving", worthFolding(harmless, moment)) : undefined;
}

function batch(cause: Decision["cause"], candidates: readonly Candidate[]): Decision | undefined {
  return candidates.length > 0 ? { cause, places: candidates.map(({ place }) => place).reverse() } : undefined;
}

/**
 * The candidates that are worth folding while the cache is warm, if any are. A batch costs the cache once, and each
 * request until then pays for what waits, which is the problem of how much to order at a time. Its answer is to wait
 * until the stock is √(2 × the cost of a batch × what each request adds).
 */
function worthFolding(candidates: readonly Candidate[], moment: Moment): readonly Candidate[] {
  if (candidates.length === 0) return candidates;
  const { conversation, tariff, requests, billed, billedBare } = moment;
  const hitAt = hitsOf(conversation, tariff, moment.now);
  const surcharge = Math.max(0, tariff.anew - tariff.cached);
  let best = { count: 0, saved: 0, cost: 0, gain: 0 };
  let saved = 0;
  let count = 0;
  // A small result far back may cost more of the cache than it ever saves.
  for (const candidate of candidates) {
    count++;
    saved += candidate.saved;
    const cost = Math.max(0, conversation.sent - saved - hitAt(candidate.place, candidate.before)) * surcharge;
    const gain = saved * tariff.cached * requestsAhead(requests) - cost;
    if (gain > best.gain) best = { count, saved, cost, gain };
  }
  const perRequest = (conversation.spared + best.saved) / Math.max(1, requests);
  const isDue = best.saved >= PATIENCE * Math.sqrt((2 * best.cost * perRequest) / tariff.cached);
  const lossIfLast = billed + best.cost - best.saved * tariff.cached - billedBare;
  return isDue && (best.cost === 0 || lossIfLast <= billed * MOST_LOSS) ? candidates.slice(0, best.count) : [];
}

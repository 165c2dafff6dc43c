// Whether a cap would lower this session's bill.
import { OFFERED_CAP } from "../../config/caps.ts";
import type { Account } from "../../cost/account.ts";
import { firstKeptPlace, summaryUsage } from "../../cost/compaction.ts";
import type { RequestEdit } from "../../cost/edit.ts";
import { requestsAhead } from "../../cost/payback.ts";
import { Replay } from "../../cost/replay.ts";
import { type Tariff, weightOf } from "../../cost/tariff.ts";
import { promptTokens } from "../../history/turn.ts";
import { sum } from "../../util/lists.ts";

/** A summary loses something, so a saving below this share of the bill is not worth offering. */
const LEAST_SHARE = 0.05;

interface Replays {
  readonly edit: RequestEdit | undefined;
  readonly capped: Replay;
  readonly uncapped: Replay;
}

export class CapAdviser {
  /** A replay goes on from where it was, and Context asks at every change. */
  readonly #replays = new WeakMap<Account, Replays>();

  /** The tokens that the cap would take off a request. 0 if it would not pay. */
  savedTokens(account: Account, tariff: Tariff, edit: RequestEdit | undefined): number {
    const { steps, conversation } = account;
    const hasPassed = conversation.tokens > OFFERED_CAP || steps.some(({ usage }) => promptTokens(usage) > OFFERED_CAP);
    if (!hasPassed) return 0;
    return savedFromNow(account, tariff) || this.#savedSoFar(account, tariff, edit);
  }

  /** On average. A session that Pi has just compacted is small now, but will grow as it did. */
  #savedSoFar(account: Account, tariff: Tariff, edit: RequestEdit | undefined): number {
    let replays = this.#replays.get(account);
    if (!replays || replays.edit !== edit) {
      const capped = new Replay(account, { cap: OFFERED_CAP, edit });
      replays = { edit, capped, uncapped: new Replay(account, { edit }) };
      this.#replays.set(account, replays);
    }
    const { weight } = replays.uncapped.bill;
    const saved = weight - replays.capped.bill.weight;
    return saved > weight * LEAST_SHARE ? Math.round(saved / account.steps.length / tariff.cached) : 0;
  }
}

/** The replay of a session that has just passed the cap holds the price of a summary and none of its gain. */
function savedFromNow({ conversation, steps, world, bill }: Account, tariff: Tariff): number {
  const compaction = tariff.model && world.compaction(tariff.model);
  const { tokens, head, lines } = conversation;
  if (!compaction || tokens <= OFFERED_CAP) return 0;
  const older = lines.slice(0, firstKeptPlace(conversation, compaction.keptTokens));
  const summary = summaryUsage(older, tariff);
  const freed = sum(older.map((line) => conversation.tokensOf(line))) - summary.output;
  const cost = weightOf(summary, tariff) + (tokens - freed - head) * Math.max(0, tariff.anew - tariff.cached);
  // The gain ends where Pi would have compacted anyway.
  const growth = (tokens - head) / Math.max(1, steps.length);
  const requests = Math.min(requestsAhead(steps.length), (compaction.limit - tokens) / growth);
  const gain = freed * tariff.cached * requests - cost;
  return freed > 0 && gain > bill.weight * LEAST_SHARE ? Math.round(freed) : 0;
}

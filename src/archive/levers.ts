// What folding and a cap would have saved on a branch, or have saved: each the difference of two replays.
import type { Account } from "../cost/account.ts";
import { Replay, type Scenario } from "../cost/replay.ts";
import { promptTokens } from "../history/turn.ts";
import { type Gain, noGain, type Page } from "./statement.ts";

/** What is known of a branch before its first turn is taken. */
export interface Outline {
  /** The cap that is tried. Undefined if no request reaches it. */
  readonly cap: number | undefined;
  /** Undefined unless the branch went under a cap of ours. */
  readonly uncapped: Scenario["uncapped"];
  readonly endsFolding: boolean;
}

/** A bill that is read turn by turn. */
class Meter {
  /** What the last reading added. */
  gained = noGain();
  readonly #read: (isEnd: boolean) => Gain;
  #last = noGain();

  constructor(read: (isEnd: boolean) => Gain) {
    this.#read = read;
  }

  advance(isEnd: boolean): void {
    const now = this.#read(isEnd);
    this.gained = difference(now, this.#last);
    this.#last = now;
  }
}

export class Levers {
  readonly #account: Account;
  readonly #meters: Meter[] = [];
  readonly #recorded: Meter;
  readonly #bare: Meter;
  readonly #folded: Meter;
  /** The branch as it would have been replayed with no change of its cap, and with that change. */
  readonly #usual: Meter;
  readonly #capped: Meter | undefined;
  readonly #uncapped: Meter | undefined;
  readonly #record = noGain();
  readonly #limitWithoutCap: Scenario["uncapped"];
  /** The latest page of a model with a cap. What the cap saves on a later model's requests is booked there too. */
  #cappedPage: Page | undefined;

  constructor(account: Account, { cap, uncapped, endsFolding }: Outline) {
    const { edit } = account.world;
    const folded = new Replay(account, { edit });
    const own = endsFolding ? edit : undefined;
    this.#account = account;
    this.#limitWithoutCap = uncapped;
    this.#recorded = this.#meter(() => ({ ...this.#record, cost: account.bill.dollars }));
    this.#folded = this.#meterOf(folded);
    this.#bare = folded.bare ? this.#meterOf(folded.bare) : this.#folded;
    this.#usual = endsFolding ? this.#folded : this.#bare;
    this.#capped = cap === undefined ? undefined : this.#meterOf(new Replay(account, { edit: own, cap }));
    this.#uncapped = uncapped === undefined ? undefined : this.#meterOf(new Replay(account, { edit: own, uncapped }));
  }

  /** For the turn that the account has just taken in, and once more at the end for the compaction that may follow. */
  take(page: Page | undefined, isEnd = false): void {
    const step = this.#account.steps.at(-1);
    if (!step) return;
    const { gap, answer } = step.turn;
    if (!isEnd) {
      this.#record.tokens += promptTokens(answer.usage) + answer.usage.output;
      this.#record.compactions += step.compaction ? 1 : 0;
      for (const { results } of gap.batches) this.#record.results += results.length;
    }
    for (const meter of this.#meters) meter.advance(isEnd);
    // A request that the provider did not count has no bill to lower.
    if (!page || promptTokens(answer.usage) === 0) return;
    if (gap.isFolding) book(page.fold.has, this.#bare, this.#recorded);
    else book(page.fold.would, this.#bare, this.#folded);
    if (this.#capped) book(page.cap.would, this.#usual, this.#capped);
    if (step.tariff.model && this.#limitWithoutCap?.(step.tariff.model) !== undefined) this.#cappedPage = page;
    if (this.#uncapped) book((this.#cappedPage ?? page).cap.has, this.#uncapped, this.#usual);
  }

  #meterOf(replay: Replay): Meter {
    return this.#meter((isEnd) => {
      const { dollars } = isEnd ? replay.bill : replay.billUpTo(this.#account.steps.length);
      const { tokens, folded, compactions } = replay.counts;
      return { cost: dollars, tokens, results: folded, compactions };
    });
  }

  #meter(read: (isEnd: boolean) => Gain): Meter {
    const meter = new Meter(read);
    this.#meters.push(meter);
    return meter;
  }
}

function book(gain: Gain, { gained: without }: Meter, { gained: withIt }: Meter): void {
  gain.cost += without.cost - withIt.cost;
  gain.tokens += without.tokens - withIt.tokens;
  gain.results += withIt.results - without.results;
  gain.compactions += withIt.compactions - without.compactions;
}

function difference(a: Gain, b: Gain): Gain {
  return {
    cost: a.cost - b.cost,
    tokens: a.tokens - b.tokens,
    results: a.results - b.results,
    compactions: a.compactions - b.compactions,
  };
}

// One branch's account beside its replay as bare Pi, and the request that is to come.

import { isResult } from "../history/results.ts";
import { Timeline } from "../history/timeline.ts";
import type { Batch } from "../history/turn.ts";
import { sum } from "../util/lists.ts";
import { Account, type World } from "./account.ts";
import type { Bill } from "./bill.ts";
import { lossBefore, warmHit } from "./cache.ts";
import type { Conversation } from "./conversation.ts";
import { headFactor, modelFactor } from "./count.ts";
import { fold, type Moment } from "./edit.ts";
import { Replay } from "./replay.ts";
import type { Tariff } from "./tariff.ts";
import type { Model } from "./wire.ts";

/** How the next request's setup differs from the last one's. */
export interface SetupChange {
  readonly isEdited: boolean;
  /** Tokens of the prompt and the tools. */
  readonly headGrowth: number;
  /** They only extend what was sent. */
  readonly keepsHead: boolean;
  /** If not, the tokens of them that a warm cache still holds. */
  readonly headHit?: number;
}

export interface NextTurn {
  readonly tokens: number;
  /** The part of that which is not the prompt or the tools. */
  readonly conversationTokens: number;
  /** What our edits take off it, with a batch that is due. */
  readonly sparedTokens: number;
  readonly sparedChars: number;
  /** What a change makes it pay for again. 0 if it only extends the last request, or the cache is lost anyway. */
  readonly rebilledTokens: number;
  /** Blocks of reasoning that the model loses to the change. */
  readonly droppedThinking: number;
}

export interface BatchAccount extends Batch {
  /** What it takes off each request. */
  readonly savedTokens: number;
  /** What the next request paid for again. Undefined until that has been answered. */
  readonly rebilledTokens: number | undefined;
}

export class Books {
  readonly timeline = new Timeline();
  #account: Account;
  #bare: Replay;
  #revision = 0;

  constructor(world: World) {
    this.#account = new Account(this.timeline, world);
    this.#bare = new Replay(this.#account);
  }

  /** Nothing is counted until this is asked for. `model` is that of the next request. */
  account(model: Model | undefined): Account {
    // The account may have taken in a change at a place from which the timeline has since moved it.
    if (this.#revision !== this.timeline.revision) {
      this.#revision = this.timeline.revision;
      this.#account = new Account(this.timeline, this.#account.world);
      this.#bare = new Replay(this.#account);
    }
    return this.#account.catchUp(model);
  }

  /** What our edits have saved so far: the bill of bare Pi, less the one that was recorded. */
  saving(model: Model | undefined): Bill {
    const { bill } = this.account(model);
    const bare = this.#bare.bill;
    return { dollars: bare.dollars - bill.dollars, weight: bare.weight - bill.weight };
  }

  /** Undefined if the branch has no batch with that entry. */
  batch(id: string, model: Model | undefined): BatchAccount | undefined {
    const { steps, savedBy } = this.account(model);
    const batch = this.timeline.batches.get(id);
    return batch && { ...batch, savedTokens: savedBy.get(id) ?? 0, rebilledTokens: steps[batch.turn]?.rebilled };
  }

  moment(model: Model | undefined, now: number, isFull = false): Moment {
    const account = this.account(model);
    const { conversation, bill, world } = account;
    const { turns, gap } = this.timeline;
    const tariff = account.tariff(model);
    const loss = lossBefore(turns.at(-1), gap, tariff, now);
    // Where any prefix hits, a request on another branch has kept this one's alive.
    const isKeptAlive = tariff.hits === "prefix" && now - (world.lastSentAt ?? 0) < tariff.lifeSeconds * 1000;
    return {
      conversation,
      tariff,
      now,
      loss: loss === "expired" && isKeptAlive ? undefined : loss,
      limit: model && world.compaction(model)?.limit,
      isFull,
      requests: turns.length,
      billed: bill.weight,
      billedBare: this.#bare.bill.weight,
    };
  }

  /** The tokens that the head has gained with a request which is under way, or which failed before it was counted. */
  uncountedHeadGrowth(model: Model | undefined): number {
    const account = this.account(model);
    const last = account.steps.at(-1);
    if (!last || !account.last) return 0;
    const tariff = account.tariff(model);
    const { head, gap } = this.timeline;
    const growth = account.last.head * (headFactor(last, { head: head.state, gap }, tariff) - 1);
    return Math.round(growth * modelFactor(last, tariff));
  }

  /** One more turn, with a change that has not been sent yet. */
  nextTurn(model: Model | undefined, now: number, change: SetupChange): NextTurn {
    const { isEdited, keepsHead, headHit = 0 } = change;
    const headGrowth = change.headGrowth + this.uncountedHeadGrowth(model);
    const moment = this.moment(model, now);
    const { tariff } = moment;
    const { edit } = this.#account.world;
    const isTouched = isEdited || moment.conversation.isEdited || moment.loss === "model";
    const conversation = isTouched ? moment.conversation.copy() : moment.conversation;
    conversation.isEdited = isEdited;
    const last = this.#account.steps.at(-1);
    if (last && moment.loss === "model") {
      conversation.turnTo(tariff.model);
      conversation.scaleAll(modelFactor(last, tariff));
    }
    const loss = keepsHead ? moment.loss : (moment.loss ?? "tools");
    const decision = isEdited ? edit?.decide({ ...moment, conversation, loss }) : undefined;
    if (edit && decision) fold(conversation, decision, edit.noteChars, tariff);

    const firstChanged = keepsHead ? conversation.firstChanged : 0;
    const isChanged = firstChanged !== Infinity;
    // The provider does not count reasoning that it drops.
    const stale = tariff.isBound ? sum(conversation.lines.slice(firstChanged).map(({ thinking }) => thinking)) : 0;
    const tokens = conversation.tokens + headGrowth - stale;
    // A compaction leaves the prompt and the tools cached.
    const isWarm = conversation.sent > 0 && (moment.loss === undefined || (moment.loss === "compaction" && !keepsHead));
    const exposed = moment.loss === "compaction" ? conversation.head + headGrowth : tokens;
    const hit = keepsHead ? warmHit(conversation, tariff, now) : headHit;
    return {
      tokens,
      conversationTokens: conversation.tokens - conversation.head - stale,
      sparedTokens: isEdited ? conversation.spared : 0,
      sparedChars: isEdited ? sparedChars(conversation) : 0,
      rebilledTokens: isChanged && isWarm ? Math.max(0, exposed - hit) : 0,
      droppedThinking: isChanged ? this.thinkingFrom(firstChanged, conversation, tariff) : 0,
    };
  }

  /** The blocks of reasoning that the model would lose to a change of this line. */
  thinkingFrom(place: number, { lines }: Conversation, { model, isBound }: Tariff): number {
    if (!model || !isBound) return 0;
    const later = new Set(lines.slice(place).map(({ item }) => item.id));
    return this.timeline.thinking.of(model).kept.filter((id) => later.has(id)).length;
  }
}

/** What notes and cuts take off the results, in characters. */
export function sparedChars({ lines }: Conversation): number {
  return sum(
    lines.map(({ item, noteChars, shownChars }) => (isResult(item) ? item.chars - (noteChars ?? shownChars) : 0)),
  );
}

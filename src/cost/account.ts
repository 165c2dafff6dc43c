import { thoughtsIn } from "../history/thinking.ts";
import type { Timeline } from "../history/timeline.ts";
import { type Change, promptTokens, type Turn } from "../history/turn.ts";
import { addTo, type Bill, recordedBill } from "./bill.ts";
import {
  hitsHead,
  idleSeconds,
  type Loss,
  lossBefore,
  NOISE_TOKENS,
  tokensBefore,
  warmHit,
  withoutFolding,
} from "./cache.ts";
import { countedByPi } from "./compaction.ts";
import { Conversation, type Line } from "./conversation.ts";
import { takeCount } from "./count.ts";
import { type RequestEdit, recut, recutAll } from "./edit.ts";
import type { RecordedCompaction, Step } from "./step.ts";
import { Evidence, type Tariff, type Tokens, weightOf } from "./tariff.ts";
import { countsAfter, estimatedLine } from "./tokens.ts";
import type { Model } from "./wire.ts";

/** What a session's entries do not say. */
export interface World {
  readonly findModel: (provider: string, id: string) => Model | undefined;
  /** The tokens past which Pi compacts, and how many it then keeps. Undefined where it never does. */
  readonly compaction: (model: Model) => { readonly limit: number; readonly keptTokens: number } | undefined;
  readonly edit: RequestEdit | undefined;
  /** When a request last went out on any branch of the session. */
  readonly lastSentAt?: number;
}

export class Account {
  readonly timeline: Timeline;
  readonly world: World;
  readonly steps: Step[] = [];
  /** As the next request would carry it. */
  readonly conversation = new Conversation();
  readonly bill: Bill = { dollars: 0, weight: 0 };
  /** What the last request carried: the first `count` of these lines. */
  last: { lines: readonly Line[]; count: number; head: number; isEdited: boolean } | undefined;
  /** By its entry, the tokens that each batch took off the requests. */
  readonly savedBy = new Map<string, number>();
  /** One that no request has followed yet. */
  compaction: RecordedCompaction | undefined;
  readonly #evidence: Evidence[] = [];
  #fresh: Line[] = [];
  /** How many changes of the open gap have been applied. */
  #applied = 0;
  /** Of the model whose window the long results are cut to. */
  #cutFor: Evidence | undefined;

  constructor(timeline: Timeline, world: World) {
    this.timeline = timeline;
    this.world = world;
  }

  /** Takes in what the timeline has gained. `model` is that of the next request. */
  catchUp(model: Model | undefined): this {
    const { gap } = this.timeline;
    while (this.#takeNext());
    this.#apply(gap.changes, gap.isFolding, this.#evidenceOf(model));
    return this;
  }

  /** For a reader that extends the timeline entry by entry: takes in the turn that has just ended, if one has. */
  takeTurn(): Step | undefined {
    const step = this.#takeNext();
    if (step) this.catchUp(step.tariff.model);
    return step;
  }

  #takeNext(): Step | undefined {
    const turn = this.timeline.turns[this.steps.length];
    if (!turn) return undefined;
    const evidence = this.#evidenceOfTurn(turn);
    this.#apply(turn.gap.changes, turn.gap.isFolding, evidence);
    const step = this.#settle(turn, evidence);
    this.steps.push(step);
    return step;
  }

  tariff(model: Model | undefined, tokens = this.conversation.tokens): Tariff {
    return this.#evidenceOf(model).tariff(tokens, model && this.timeline.thinking.of(model).hasShownBinding);
  }

  #apply(changes: readonly Change[], isFolding: boolean, evidence: Evidence): void {
    const { conversation } = this;
    conversation.isEdited = isFolding;
    if (this.#applied === changes.length && evidence === this.#cutFor) return;
    const tariff = this.tariff(evidence.model);
    if (evidence !== this.#cutFor) recutAll(conversation, this.world.edit, tariff);
    this.#cutFor = evidence;
    for (const change of changes.slice(this.#applied)) {
      if (change.type === "compaction") this.#compact(change, tariff);
      else if (change.type === "item") {
        const { item } = change;
        const line = estimatedLine(item, tariff, this.world.edit?.shownChars(item, tariff));
        line.isBound =
          item.message.role === "assistant" && thoughtsIn(item.message) > 0 && this.steps.at(-1)?.tariff.isBound;
        conversation.add(line);
        this.#fresh.push(line);
      } else if (change.type === "pin")
        recut(conversation, conversation.placeOf(change.item), change.isPinned ? undefined : this.world.edit, tariff);
      else {
        const before = conversation.spared;
        conversation.edit(conversation.placeOf(change.item), countsAfter(change, tariff));
        const batch = change.type === "note" && change.batch;
        if (batch) this.savedBy.set(batch, (this.savedBy.get(batch) ?? 0) + conversation.spared - before);
      }
    }
    this.#applied = changes.length;
  }

  #compact({ summary, firstKept, usage }: Extract<Change, { type: "compaction" }>, tariff: Tariff): void {
    const { conversation } = this;
    const { limit = Infinity } = (tariff.model && this.world.compaction(tariff.model)) ?? {};
    const isAsked = countedByPi(conversation) <= limit;
    const bill = recordedBill(usage, tariff);
    this.compaction = {
      firstKept,
      summary: estimatedLine(summary, tariff, this.world.edit?.shownChars(summary, tariff)),
      bill,
      isAsked,
    };
    conversation.compact(conversation.placeFrom(firstKept), this.compaction.summary);
    addTo(this.bill, bill);
  }

  #settle(turn: Turn, evidence: Evidence): Step {
    const { conversation, compaction } = this;
    const { answer, gap } = turn;
    const last = this.steps.at(-1)?.turn;
    const counted = promptTokens(answer.usage);
    const expected = this.tariff(evidence.model, counted);
    const loss = lossBefore(last, withoutFolding(gap), expected, answer.timestamp);
    const isSwitched = last !== undefined && last.gap.isFolding !== gap.isFolding;
    const cached = conversation.sent;
    const recount = takeCount(
      conversation,
      { turn, before: this.steps.at(-1), fresh: this.#fresh, summary: compaction?.summary },
      expected,
      evidence,
    );
    const isChanged = isSwitched || conversation.firstChanged !== Infinity;
    if (counted > 0) evidence.noticeUsage(answer.usage);
    if (counted > 0 && last && (!loss || loss === "expired")) this.#learnCache(turn, last, evidence, isSwitched, loss);

    const tariff = this.tariff(evidence.model, counted);
    // With no price and no word of a cache, the cost is time, and a server of the user's own does keep the prefix.
    const isGuessed = counted === 0 || (tariff.inputPrice === 0 && !evidence.hasRead && !evidence.hasWritten);
    const usage = isGuessed ? this.#guessUsage(turn, last, tariff) : answer.usage;
    const bill = { dollars: answer.usage.cost.total, weight: weightOf(usage, tariff) };
    addTo(this.bill, bill);
    for (const extra of [...gap.otherUsage, ...gap.warmings.map((warming) => warming.usage)])
      addTo(this.bill, recordedBill(extra, tariff));

    const hasCache = isGuessed || evidence.hasRead;
    const wasWarm = loss === "expired" ? hitsHead(usage.cacheRead, conversation.head) : !loss;
    const missed = Math.max(0, Math.min(cached, conversation.tokens) - usage.cacheRead);
    const step: Step = {
      turn,
      tariff,
      usage,
      bill,
      added: this.#fresh.map((line) => ({ ...line, note: undefined, noteChars: undefined })),
      head: conversation.head - (gap.isFolding ? (this.world.edit?.toolTokens(tariff) ?? 0) : 0),
      compaction: compaction && { ...compaction, summary: { ...compaction.summary } },
      recount,
      cached,
      hasCache,
      loss: isChanged && wasWarm ? undefined : loss,
      isChanged,
      rebilled: isChanged && wasWarm && hasCache ? missed : 0,
    };
    const { lines, head, isEdited } = conversation;
    this.last = { lines, count: lines.length, head, isEdited };
    conversation.send();
    this.compaction = undefined;
    this.#fresh = [];
    this.#applied = 0;
    return step;
  }

  #learnCache(turn: Turn, last: Turn, evidence: Evidence, isSwitched: boolean, loss: Loss | undefined): void {
    const { conversation } = this;
    const { cacheRead } = turn.answer.usage;
    if (isSwitched) return;
    const pause = idleSeconds(last, turn.gap, turn.answer.timestamp);
    if (conversation.firstChanged === Infinity) {
      evidence.noticePause(pause, cacheRead > conversation.sent / 2);
      return;
    }
    if (hitsHead(cacheRead, conversation.head)) evidence.noticePause(pause, true);
    const before = tokensBefore(conversation, conversation.firstChanged);
    const marked = warmHit(conversation, { ...this.tariff(evidence.model), hits: "markers" }, turn.answer.timestamp);
    // Only where the rules would give different hits does an answer tell them apart.
    if (!loss && evidence.hasRead && before - marked > 2 * NOISE_TOKENS)
      evidence.noticeEdit(cacheRead > (before + marked) / 2);
  }

  #guessUsage({ answer, gap }: Turn, last: Turn | undefined, tariff: Tariff): Tokens {
    const { tokens } = this.conversation;
    const isLost = lossBefore(last, gap, tariff, answer.timestamp) !== undefined;
    const cacheRead = isLost ? 0 : Math.min(tokens, warmHit(this.conversation, tariff, answer.timestamp));
    return { input: tokens - cacheRead, cacheRead, cacheWrite: 0, output: answer.usage.output };
  }

  #evidenceOfTurn({ answer: { provider, model: id, api } }: Turn): Evidence {
    const known = this.#knownEvidence(provider, id);
    if (known) return known;
    // Pi may no longer have the model of an old answer.
    const gone = { provider, id, api, contextWindow: 0, cost: { input: 0, cacheRead: 0, cacheWrite: 0 } };
    return this.#evidenceOf(this.world.findModel(provider, id) ?? gone);
  }

  #evidenceOf(model: Model | undefined): Evidence {
    const known = this.#knownEvidence(model?.provider, model?.id);
    if (known) return known;
    const evidence = new Evidence(model);
    this.#evidence.push(evidence);
    return evidence;
  }

  #knownEvidence(provider: string | undefined, id: string | undefined): Evidence | undefined {
    return this.#evidence.find(({ model }) => model?.id === id && model?.provider === provider);
  }
}

// What a session would have been billed had it gone another way. Only the difference from the record is modelled, so
// a replay that changes nothing gives the recorded bill.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { type Item, itemOf } from "../history/item.ts";
import { isResult, type Result } from "../history/results.ts";
import { promptTokens } from "../history/turn.ts";
import type { Account } from "./account.ts";
import { addTo, type Bill, recordedBill } from "./bill.ts";
import { hitOnReturn, hitsHead, type Loss, NOISE_TOKENS, warmHit } from "./cache.ts";
import { countedByPi, firstKeptPlace, summaryUsage } from "./compaction.ts";
import { Conversation, type Line } from "./conversation.ts";
import { fold, type RequestEdit, recutAll } from "./edit.ts";
import type { Step } from "./step.ts";
import { type Tokens, weightOf } from "./tariff.ts";
import { countsAfter, estimatedLine } from "./tokens.ts";
import type { Model } from "./wire.ts";

/** With nothing set, it is bare Pi. */
export interface Scenario {
  readonly edit?: RequestEdit;
  /** Pi compacts past so many tokens, whatever its settings say. */
  readonly cap?: number;
  /** The session's caps are taken away. For a model that had one, this gives the tokens past which Pi compacts instead. */
  readonly uncapped?: (model: Model) => number | undefined;
  /** What an answer draws on. The model first gets one result of each list back, if the request holds none of them. */
  readonly needs?: (answer: AssistantMessage) => readonly (readonly Result[])[];
}

/** Of the call that gets a result back. */
const RECALL_CALL_CHARS = 40;

export class Replay {
  readonly counts = { batches: 0, folded: 0, compactions: 0, recalls: 0, tokens: 0 };
  /** An edit decides by what it has gained or lost against this. */
  readonly bare: Replay | undefined;
  readonly #account: Account;
  readonly #scenario: Scenario;
  readonly #conversation = new Conversation();
  readonly #bill: Bill = { dollars: 0, weight: 0 };
  #taken = 0;
  #isCompacted = false;
  #summaryTokens: number | undefined;

  constructor(account: Account, scenario: Scenario = {}) {
    this.#account = account;
    this.#scenario = scenario;
    this.#conversation.isEdited = scenario.edit !== undefined;
    this.bare = scenario.edit && new Replay(account, { cap: scenario.cap, uncapped: scenario.uncapped });
  }

  /** Up to the account's last turn, with the compaction that Pi makes once a run has ended over its limit. */
  get bill(): Bill {
    const { steps, compaction, conversation: recorded, timeline } = this.#account;
    const bill = { ...this.billUpTo(steps.length) };
    const last = steps.at(-1);
    const { sent } = this.#conversation;
    const isAsRecorded = sent === recorded.sent && !this.#hasOtherLimit && timeline.gap.batches.length === 0;
    const endsFull = last?.turn.answer.stopReason === "stop" && this.#isFull(last, sent + last.usage.output);
    if (compaction && (compaction.isAsked || isAsRecorded)) addTo(bill, compaction.bill);
    else if (endsFull && !isAsRecorded) addTo(bill, this.#price(last, this.#summary(last).usage));
    return bill;
  }

  get #hasOtherLimit(): boolean {
    return (this.#scenario.cap ?? this.#scenario.uncapped) !== undefined;
  }

  /** Of the first so many turns. A replay only goes forward. */
  billUpTo(count: number): Bill {
    while (this.#taken < count) this.#take(this.#account.steps[this.#taken++] as Step);
    return this.#bill;
  }

  #take(step: Step): void {
    const conversation = this.#conversation;
    const { gap, answer } = step.turn;
    for (const usage of gap.otherUsage) addTo(this.#bill, recordedBill(usage, step.tariff));
    for (const { usage } of gap.warmings)
      addTo(this.#bill, recordedBill(usage, step.tariff), conversation.sent / step.cached || 1);

    // Without the edits of the record, the model would have given this answer in place of its detour.
    if (isDetour(step.added)) {
      const before = this.#account.steps[this.#taken - 2]?.usage.output ?? 0;
      addTo(
        this.#bill,
        this.#price(step, { input: 0, cacheRead: 0, cacheWrite: 0, output: step.usage.output - before }),
      );
      return;
    }
    this.#advance(step);
    this.#fold(step, false);
    const missing = this.#scenario.needs?.(answer).filter((results) => !results.some(this.#holds)) ?? [];
    if (missing.length > 0) this.#recall(step, missing);
    this.#send(step, step.usage.output, missing.length > 0);
  }

  /** Brings the conversation up to this step's request. */
  #advance(step: Step): void {
    const conversation = this.#conversation;
    const lines = step.added.filter(({ isWantedBack }) => !isWantedBack);
    if (step.recount.isNewModel) {
      conversation.turnTo(step.tariff.model);
      recutAll(conversation, this.#scenario.edit, step.tariff);
    }
    if (step.recount.forgetsThinking) conversation.forgetThinking();
    if (step.recount.factor !== 1) conversation.scale(step.recount.factor);
    // At the end of a run Pi compacts before the next prompt comes.
    const prompt = lines.findIndex(({ item }) => item.role === "user");
    for (const line of prompt < 0 ? lines : lines.slice(0, prompt)) conversation.add({ ...line });
    const isFull = this.#isFull(step, countedByPi(conversation));
    for (const line of prompt < 0 ? [] : lines.slice(prompt)) conversation.add({ ...line });
    for (const change of step.turn.gap.changes)
      if (change.type === "replacement")
        conversation.edit(conversation.placeOf(change.item), countsAfter(change, step.tariff));
    conversation.head = step.head + (this.#scenario.edit?.toolTokens(step.tariff) ?? 0);

    const { compaction } = step;
    this.#summaryTokens = compaction?.summary.whole ?? this.#summaryTokens;
    const isDueAsRecorded = conversation.sent === step.cached && this.#scenario.uncapped === undefined;
    if (compaction && (compaction.isAsked || isDueAsRecorded)) {
      this.#compact(conversation.placeFrom(compaction.firstKept), { ...compaction.summary }, compaction.bill);
      return;
    }
    // Where Pi went on at this size or a larger one, its settings were not today's.
    const isBeyondRecord = conversation.tokens > promptTokens(step.usage) || this.#hasOtherLimit;
    if (!isFull || !isBeyondRecord || this.#fold(step, true)) return;
    const { place, usage } = this.#summary(step);
    const item = itemOf("", -1, { role: "compactionSummary", summary: "", tokensBefore: 0, timestamp: 0 });
    const summary = estimatedLine({ ...item, chars: usage.output * step.tariff.charsPerToken }, step.tariff);
    if (place > 0) this.#compact(place, summary, this.#price(step, usage));
  }

  #limitAt({ tariff: { model } }: Step): number | undefined {
    const own = model && (this.#scenario.uncapped?.(model) ?? this.#account.world.compaction(model)?.limit);
    return this.#scenario.cap === undefined ? own : Math.min(this.#scenario.cap, own ?? Infinity);
  }

  #isFull(step: Step, tokens: number): boolean {
    return tokens > (this.#limitAt(step) ?? Infinity);
  }

  #summary({ tariff }: Step): { place: number; usage: Tokens } {
    const { keptTokens = 20_000 } = (tariff.model && this.#account.world.compaction(tariff.model)) ?? {};
    const place = firstKeptPlace(this.#conversation, keptTokens);
    return { place, usage: summaryUsage(this.#conversation.lines.slice(0, place), tariff, this.#summaryTokens) };
  }

  #compact(place: number, summary: Line, bill: Bill): void {
    this.#conversation.compact(place, summary);
    addTo(this.#bill, bill);
    this.#isCompacted = true;
    this.counts.compactions++;
  }

  #fold(step: Step, isFull: boolean): boolean {
    const { edit } = this.#scenario;
    if (!edit || !this.bare) return false;
    const conversation = this.#conversation;
    const { tariff } = step;
    const decision = edit.decide({
      conversation,
      tariff,
      now: step.turn.answer.timestamp,
      loss: this.#isCompacted ? "compaction" : lossBesidesCompaction(step),
      limit: this.#limitAt(step),
      isFull,
      requests: this.#taken - 1 + this.counts.recalls,
      billed: this.#bill.weight,
      billedBare: this.bare.billUpTo(this.#taken - 1).weight,
    });
    if (!decision) return false;
    fold(conversation, decision, () => edit.usualNoteChars, tariff);
    this.counts.batches++;
    this.counts.folded += decision.places.length;
    return true;
  }

  readonly #holds = (item: Item): boolean => {
    const line = this.#conversation.lines[this.#conversation.placeOf(item)];
    return line !== undefined && line.note === undefined;
  };

  #recall(step: Step, missing: readonly (readonly Result[])[]): void {
    const results = new Set(missing.flatMap((list) => list.slice(-1)));
    const call = itemOf("", -1, { ...step.turn.answer, content: [] });
    const line = estimatedLine({ ...call, chars: RECALL_CALL_CHARS * results.size }, step.tariff);
    this.#send(step, line.whole, false);
    this.#conversation.add(line);
    for (const result of results) this.#conversation.add({ ...estimatedLine(result, step.tariff), isWantedBack: true });
    this.counts.recalls++;
  }

  #send(step: Step, output: number, isAtOnce: boolean): void {
    const conversation = this.#conversation;
    const { tokens, sent, firstChanged } = conversation;
    const isAsRecorded = tokens === promptTokens(step.usage) && sent === step.cached && output === step.usage.output;
    if (isAsRecorded && step.isChanged === (firstChanged !== Infinity)) addTo(this.#bill, step.bill);
    else {
      const kept = isAtOnce ? sent : keptByProvider(step, conversation);
      const hit =
        firstChanged === Infinity
          ? kept
          : Math.min(kept, warmHit(conversation, step.tariff, step.turn.answer.timestamp));
      addTo(this.#bill, this.#price(step, usageLike(step.usage, tokens, Math.max(0, Math.min(hit, tokens)), output)));
    }
    this.counts.tokens += tokens + output;
    conversation.send();
    this.#isCompacted = false;
  }

  /** At the price that the step's own request really had, which a gateway or a service tier may have changed. */
  #price({ tariff, bill }: Step, usage: Tokens): Bill {
    const weight = weightOf(usage, tariff);
    return { weight, dollars: bill.weight > 0 ? (weight * bill.dollars) / bill.weight : 0 };
  }
}

/** Whether the model's last answer did nothing but get back what was folded. */
function isDetour([answer, ...results]: readonly Line[]): boolean {
  const isBack = ({ item, isWantedBack }: Line): boolean => isResult(item) && isWantedBack;
  return answer?.item.role === "assistant" && results.length > 0 && results.every(isBack);
}

function lossBesidesCompaction({ loss }: Step): Loss | undefined {
  return loss === "compaction" ? undefined : loss;
}

/** How much of the last request the provider would have had, by what it had of the recorded one. */
function keptByProvider(step: Step, conversation: Conversation): number {
  const { sent, head } = conversation;
  const { cacheRead } = step.usage;
  // The record and the replay may each have changed while another model answered.
  if (step.loss === "model" && step.hasCache && (step.isChanged || hitsHead(cacheRead, step.head)))
    return Math.max(Math.min(cacheRead, head), hitOnReturn(conversation, step.tariff, step.turn.answer.timestamp));
  // Our own change hides what the provider had, so the rule has to tell.
  if (step.isChanged)
    return lossBesidesCompaction(step) === undefined && step.hasCache ? sent : Math.min(cacheRead, head);
  const lost = step.cached - cacheRead;
  if (lost <= NOISE_TOKENS && cacheRead > 0) return sent - lost;
  if (cacheRead <= step.head) return cacheRead;
  return head + ((cacheRead - step.head) * (sent - head)) / (step.cached - step.head);
}

/** What is not read is written, where the recorded request was. */
function usageLike(recorded: Tokens, tokens: number, cacheRead: number, output: number): Tokens {
  const anew = tokens - cacheRead;
  const cacheWrite = recorded.cacheWrite > 0 ? Math.max(0, anew - recorded.input) : 0;
  return {
    input: anew - cacheWrite,
    cacheRead,
    cacheWrite,
    cacheWrite1h: recorded.cacheWrite1h ? cacheWrite : 0,
    output,
  };
}

// Shares the bill of each request out among what it carried and what the model wrote.
// A message costs the full price once, and then what each later request paid for a token that it carried again. So that
// a request need not visit every message, those prices are added up, and a message is settled when something changes.
import type { Account } from "../cost/account.ts";
import type { LostCache } from "../cost/cache-losses.ts";
import type { Line } from "../cost/conversation.ts";
import type { Step } from "../cost/step.ts";
import { USUAL_OUTPUT } from "../cost/tariff.ts";
import type { Item } from "../history/item.ts";
import { promptTokens } from "../history/turn.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { sum } from "../util/lists.ts";
import { callsIn, OTHER, Shares, THINKING, toolBehind } from "./shares.ts";
import { type Amount, addAmount, declarationKey, type Head, type Page, partKey } from "./statement.ts";

const UNRECORDED = partKey("unrecorded");
const OUTPUT = partKey("output");
/** A search of `toolbox`, and its result with the five best matches. */
const LOOKUP = { outputTokens: 40, chars: 1_800 };
/** Output past this many times what its text and its calls should have taken is none of theirs. */
const MOST_OVER_ESTIMATE = 2;

/** Tokens that requests carry, and where their cost is booked. */
interface Holding {
  readonly book: "parts" | "heads" | "lookups";
  readonly key: string;
  readonly tokens: number;
  readonly item?: Item;
  /** What one token had come to when this was last settled. */
  since: Amount;
}

/** Dollars for one token. */
type Prices = Record<"read" | "anew" | "output", number>;

export type OnItem = (item: Item, amount: Amount, page: Page) => void;

export class Attribution {
  readonly #onItem: OnItem | undefined;
  readonly #shares = new Shares();
  /** Undefined while the requests are ones that another branch or session counts. */
  #page: Page | undefined;
  #head: { readonly head: Head | undefined; readonly tokens: number } | undefined;
  #holdings: Holding[] = [];
  #carried = 0;
  /** What a token that every request carried would have come to. */
  #perToken: Amount = { cost: 0, tokens: 0 };
  /** By tool, the search that the model would have needed had that tool been on demand. */
  readonly #lookups = new Map<string, Holding>();

  constructor(onItem?: OnItem) {
    this.#onItem = onItem;
  }

  /** For the turn that the account has just taken in. */
  take(account: Account, head: Head | undefined, lost: LostCache | undefined, page: Page | undefined): void {
    const step = account.steps.at(-1);
    const { last } = account;
    if (!step || !last) return;
    const firstFresh = Math.max(step.compaction ? 1 : 0, last.count - step.added.length);
    const { isNewModel, forgetsThinking, factor } = step.recount;
    const isRecounted = step.isChanged || isNewModel || forgetsThinking || factor !== 1;
    if (isRecounted || page !== this.#page || head !== this.#head?.head || last.head !== this.#head?.tokens) {
      this.settle();
      if (step.compaction) this.#lookups.clear();
      this.#page = page;
      this.#holdHead(head, last.head);
      for (const line of page ? last.lines.slice(0, firstFresh) : []) this.#hold(line, last.isEdited);
    }
    if (!page) return;
    const prices = pricesOf(step);
    this.#bookRequest(page, step, prices, lost, last.lines.slice(firstFresh, last.count), last.isEdited);
    const answer = account.conversation.lines[last.count];
    this.#bookAnswer(page, step, prices, answer);
    if (answer && head) this.#bookLookups(page, step, prices, answer.item, head);
  }

  /** Books all that is still open. */
  settle(): void {
    const now = this.#perToken;
    for (const holding of [...this.#holdings, ...this.#lookups.values()]) {
      const { book, key, tokens, item, since } = holding;
      const cost = tokens * (now.cost - since.cost);
      const sent = tokens * (now.tokens - since.tokens);
      if (this.#page) addAmount(this.#page[book], key, cost, sent);
      if (item && this.#page) this.#onItem?.(item, { cost, tokens: sent }, this.#page);
      holding.since = now;
    }
  }

  #holdHead(head: Head | undefined, tokens: number): void {
    const chars = sum(Object.values(head?.parts ?? {}));
    const since = this.#perToken;
    this.#head = { head, tokens };
    this.#carried = Math.max(0, tokens);
    this.#holdings = [
      head && chars > 0
        ? { book: "heads", key: head.id, tokens: this.#carried / chars, since }
        : { book: "parts", key: UNRECORDED, tokens: this.#carried, since },
    ];
  }

  #hold(line: Line, isEdited: boolean): void {
    for (const [key, tokens] of this.#shares.ofLine(line, isEdited)) {
      this.#holdings.push({
        book: "parts",
        key,
        tokens,
        item: key === OTHER ? undefined : line.item,
        since: this.#perToken,
      });
      this.#carried += tokens;
    }
  }

  #bookRequest(
    page: Page,
    step: Step,
    prices: Prices,
    lost: LostCache | undefined,
    fresh: readonly Line[],
    isEdited: boolean,
  ): void {
    const { usage } = step.turn.answer;
    const counted = promptTokens(usage);
    const old = this.#carried;
    const firstFresh = this.#holdings.length;
    for (const line of fresh) this.#hold(line, isEdited);
    if (this.#carried === 0) return;

    // What a lost cache adds is a part of its own, and the messages are charged as if it had held.
    const missed = lost?.tokens ?? 0;
    if (lost) addAmount(page.parts, partKey("lost", lost.cause), missed * (prices.anew - prices.read), 0);
    // A loss that a switch has caused would not have come without it.
    if (lost && step.turn.gap.commands.length === 0) this.#bookHeadLoss(page, lost, usage.cacheRead, prices);
    const scale = counted / this.#carried;
    const read = usage.cacheRead + missed;
    const priceOf = (from: number, tokens: number): number => {
      const cached = Math.max(0, Math.min(tokens * scale, read - from * scale));
      return tokens > 0 ? (cached * prices.read + (tokens * scale - cached) * prices.anew) / tokens : 0;
    };
    const before = this.#perToken;
    this.#perToken = { cost: before.cost + priceOf(0, old), tokens: before.tokens + scale };
    const since = { cost: this.#perToken.cost - priceOf(old, this.#carried - old), tokens: before.tokens };
    for (const holding of this.#holdings.slice(firstFresh)) holding.since = since;
  }

  /** The share of a lost cache that was the prompt and the tools, for each of their characters. */
  #bookHeadLoss(page: Page, lost: LostCache, cacheRead: number, prices: Prices): void {
    const [head] = this.#holdings;
    if (head?.book !== "heads") return;
    const tokens = this.#head?.tokens ?? 0;
    const share = Math.max(0, Math.min(lost.tokens, tokens - cacheRead)) / Math.max(1, tokens);
    addAmount(page.headLosses, head.key, head.tokens * share * (prices.anew - prices.read), 0);
  }

  #bookAnswer(page: Page, { turn }: Step, prices: Prices, answer: Line | undefined): void {
    const { output, reasoning } = turn.answer.usage;
    const thinking = Math.min(output, reasoning || (answer?.thinking ?? 0));
    const written = Math.min(output - thinking, (answer?.whole ?? 0) * MOST_OVER_ESTIMATE);
    const shares = answer ? this.#shares.ofAnswer(answer.item, written, OUTPUT) : [];
    shares.push([THINKING, thinking], [OUTPUT, output - thinking - written]);
    for (const [key, tokens] of shares) if (tokens > 0) addAmount(page.parts, key, tokens * prices.output, tokens);
  }

  #bookLookups(page: Page, { turn, tariff }: Step, prices: Prices, { message }: Item, head: Head): void {
    const tools = callsIn(message).map(toolBehind);
    const counted = promptTokens(turn.answer.usage);
    // Without a cache, one more request is paid for in full.
    const request = counted * (tariff.cached < 1 ? prices.read : prices.anew);
    if (tools.length > 0 && tools.every((tool) => tool === TOOLBOX_TOOL))
      addAmount(page.lookups, TOOLBOX_TOOL, request, counted);
    for (const tool of tools) {
      if (tool === TOOLBOX_TOOL || this.#lookups.has(tool) || !head.parts[declarationKey(tool)]) continue;
      const tokens = LOOKUP.chars / tariff.charsPerToken;
      const cost = request + LOOKUP.outputTokens * prices.output + tokens * prices.anew;
      addAmount(page.lookups, tool, cost, counted + LOOKUP.outputTokens + tokens);
      this.#lookups.set(tool, { book: "lookups", key: tool, tokens, since: this.#perToken });
    }
  }
}

/** As recorded where the record itemises them, and else in the proportions that are usual for the model. */
function pricesOf({ turn, tariff }: Step): Prices {
  const { input, cacheWrite, cacheRead, output, cost } = turn.answer.usage;
  const anew = input + cacheWrite;
  const isItemised = cost.input + cost.cacheWrite + cost.cacheRead + cost.output > 0;
  const weights = isItemised
    ? { read: cost.cacheRead, anew: cost.input + cost.cacheWrite, output: cost.output }
    : { read: cacheRead * tariff.cached, anew: anew * tariff.anew, output: output * USUAL_OUTPUT };
  const scale = cost.total / (weights.read + weights.anew + weights.output) || 0;
  const priceOf = (weight: number, tokens: number): number => (tokens > 0 ? (weight * scale) / tokens : 0);
  const anewPrice = priceOf(weights.anew, anew);
  return {
    anew: anewPrice,
    read: cacheRead > 0 ? priceOf(weights.read, cacheRead) : (anewPrice * tariff.cached) / tariff.anew,
    output: priceOf(weights.output, output),
  };
}

// Shares the provider's count of a request out among its lines. Characters only say who gets how much.
import { type HeadState, sizeOf } from "../history/head.ts";
import { valueChars } from "../history/item.ts";
import { isResult } from "../history/results.ts";
import { isBy, promptTokens, type Turn } from "../history/turn.ts";
import { sum } from "../util/lists.ts";
import { NOISE_TOKENS } from "./cache.ts";
import type { Conversation, Line } from "./conversation.ts";
import type { Evidence, Tariff } from "./tariff.ts";
import { FRAME_CHARS, noteCounts, textTokens } from "./tokens.ts";
import { changeStyle } from "./wire.ts";

/** What a request's count has shown of all earlier lines. */
export interface Recount {
  /** Another model answers, which gets only its own reasoning. */
  readonly isNewModel: boolean;
  /** The provider has let go of their reasoning. */
  readonly forgetsThinking: boolean;
  /** Their text now counts so many times what it did. */
  readonly factor: number;
}

interface Before {
  readonly turn: Turn;
  readonly tariff: Tariff;
}

interface Request {
  readonly turn: Turn;
  readonly before: Before | undefined;
  /** The lines that it is the first to carry, and the summary if a compaction came just before it. */
  readonly fresh: readonly Line[];
  readonly summary: Line | undefined;
}

/** A count that is further from our estimate than this is of something that the session does not hold. */
const PLAUSIBLE = { least: 0.4, most: 2.5 };
const LEAST_FACTOR = 0.1;
/** Of less text than this, the frame is too large a part to learn from. */
const TELLING_CHARS = 1_000;
/** A request that lacks this share of all earlier reasoning is taken to lack it all. */
const FORGOTTEN_SHARE = 0.7;

/** Makes the conversation add up to what the provider counted. */
export function takeCount(conversation: Conversation, request: Request, tariff: Tariff, evidence: Evidence): Recount {
  const { turn, before, fresh, summary } = request;
  const last = before?.turn;
  const { gap, answer } = turn;
  const counted = promptTokens(answer.usage);
  const isNewModel = last !== undefined && !isBy(last.answer, tariff.model);
  if (!last) divideFirst(conversation, request, counted, tariff);
  if (last?.gap.isClearing && !gap.isClearing) restoreCleared(conversation);
  if (isNewModel) conversation.turnTo(tariff.model);
  // The count shows what the head has gained, unless it is missing or a new model or a summary has changed the rest too.
  const isHeadEstimated =
    counted === 0 || isNewModel || (summary !== undefined && (last?.head.staleTools.length ?? 0) > 0);
  if (before && isHeadEstimated) conversation.head = Math.round(conversation.head * headFactor(before, turn, tariff));
  if (counted === 0) {
    const factor = before ? modelFactor(before, tariff) : 1;
    if (isNewModel) conversation.scaleAll(factor);
    return { isNewModel, forgetsThinking: false, factor };
  }
  if (gap.isClearing) clearOldest(conversation, counted, tariff);

  const isNewHead = hasNewHead(request);
  const onlyExtends = !isNewHead && !isNewModel && conversation.firstChanged === Infinity;
  const forgetsThinking = !isNewModel && lacksThinking(conversation, request, tariff, evidence);
  if (forgetsThinking) conversation.forgetThinking();

  if (onlyExtends) shareGrowth(conversation, fresh, counted, evidence);
  // Another model counts the same text anew, that of the head too, and an extension may have pruned the conversation.
  const isPruned = onlyExtends && conversation.tokens - counted > NOISE_TOKENS;
  const factor = isNewModel || isPruned ? factorOfAll(conversation, counted, isNewModel ? conversation.head : 0) : 1;
  if (isNewModel) conversation.scaleAll(factor);
  else if (isPruned) conversation.scale(factor);

  if (isNewHead) conversation.head = Math.max(0, conversation.head + counted - conversation.tokens);
  const carrier = summary ?? fresh.at(-1);
  if (carrier) conversation.recount(carrier, { unexplained: counted - conversation.tokens });
  else conversation.head += counted - conversation.tokens;
  return { isNewModel, forgetsThinking, factor };
}

/** How many times as many tokens a model is expected to count as the one before it did. 1 if it is the same. */
export function modelFactor(before: Before, tariff: Tariff): number {
  return isBy(before.turn.answer, tariff.model) ? 1 : before.tariff.charsPerToken / tariff.charsPerToken;
}

/** How many times as large a head is as that of the request before. 1 if the session does not record them. */
export function headFactor(before: Before, now: Pick<Turn, "head" | "gap">, tariff: Tariff): number {
  const { turn } = before;
  const isSame = now.head === turn.head && now.gap.slimmedChars === turn.gap.slimmedChars;
  if (isSame && isBy(turn.answer, tariff.model)) return 1;
  const charsOf = (tools: HeadState["tools"]): number => sum(tools.map((tool) => sizeOf(tool).chars));
  const current = ({ head, gap }: typeof now): number =>
    Math.max(0, head.textChars + charsOf(head.tools) - gap.slimmedChars);
  const stale = ({ head }: typeof now, { model }: Tariff): number =>
    changeStyle(model) === "append" ? charsOf(head.staleTools) : 0;
  const was = current(turn);
  return was > 0 ? (current(now) + stale(now, tariff)) / (was + stale(turn, before.tariff)) : 1;
}

function hasNewHead({ turn: { gap }, before }: Request): boolean {
  return !before || gap.patches.length > 0 || gap.hasHiddenToolChange;
}

/** Whether the request is smaller than expected because the provider has let go of the earlier reasoning. */
function lacksThinking(conversation: Conversation, request: Request, tariff: Tariff, evidence: Evidence): boolean {
  const { tokens, thinking } = conversation;
  const { api, usage } = request.turn.answer;
  if (thinking === 0 || tokens - promptTokens(usage) <= thinking * FORGOTTEN_SHARE) return false;
  // A model that binds its reasoning keeps it until something changes.
  if (tariff.isBound) return hasNewHead(request) || conversation.firstChanged !== Infinity;
  // Anthropic's format takes reasoning back until the next prompt at least.
  if (api === "anthropic-messages" && !request.fresh.some(({ item }) => item.role === "user")) return false;
  // Fewer tools make a request smaller too, so after a change of those the size alone is no sign.
  evidence.hasForgottenThinking ||= !hasNewHead(request);
  return evidence.hasForgottenThinking;
}

/** The first count is of the head and the first message together, which matters only where that message is large. */
function divideFirst(conversation: Conversation, { turn }: Request, counted: number, tariff: Tariff): void {
  if (turn.gap.patches.length === 0 || (counted > 0 && conversation.tokens <= NOISE_TOKENS)) return;
  conversation.head = textTokens(valueChars(turn.gap.patches), tariff);
  if (counted > 0) conversation.scale(counted / conversation.tokens);
}

/** For a request that only added these lines to the last one, so that all of its growth is theirs. */
function shareGrowth(conversation: Conversation, fresh: readonly Line[], counted: number, evidence: Evidence): void {
  const estimated = sum(fresh.map((line) => conversation.tokensOf(line) - line.thinking));
  const factor = 1 + (counted - conversation.tokens) / estimated;
  // An image's estimate can be far off, and says nothing of text.
  const hasImage = fresh.some(({ item }) => item.imageTokens > 0);
  const isPlausible = hasImage ? factor > 0 : factor > PLAUSIBLE.least && factor < PLAUSIBLE.most;
  if (estimated === 0 || !isPlausible) return;
  conversation.scale(factor, fresh);
  const chars = sum(fresh.map(({ item }) => item.chars + item.blocks * FRAME_CHARS));
  const isWhole = !conversation.isEdited || fresh.every(({ whole, shown }) => whole === shown);
  if (!hasImage && isWhole && chars >= TELLING_CHARS) evidence.noticeText(chars, estimated * factor);
}

function factorOfAll({ lines, isEdited, tokens }: Conversation, counted: number, head: number): number {
  const text = head + sum(lines.map((line) => (isEdited && line.note !== undefined ? 0 : line.shown)));
  return Math.max(LEAST_FACTOR, 1 + (counted - tokens) / Math.max(1, text));
}

/** Gives an empty note to as many of the oldest results as the provider must have cleared. */
function clearOldest(conversation: Conversation, counted: number, tariff: Tariff): void {
  if (conversation.tokens - counted <= NOISE_TOKENS) return;
  for (const [place, { item, note, shown }] of conversation.lines.entries()) {
    if (!isResult(item) || item.kind || note !== undefined) continue;
    if (conversation.tokens - shown / 2 <= counted) return;
    conversation.edit(place, noteCounts(0, tariff));
  }
}

function restoreCleared(conversation: Conversation): void {
  for (const [place, { noteChars }] of conversation.lines.entries())
    if (noteChars === 0) conversation.edit(place, { note: undefined, noteChars: undefined });
}

// Shares the provider's count of a request out among its messages. Characters only say who gets how much.

import type { Item } from "../history/item.ts";
import { isResult } from "../history/results.ts";
import { thoughtsIn } from "../history/thinking.ts";
import { sum } from "../util/lists.ts";
import { NOISE_TOKENS } from "./cache.ts";
import type { Conversation, Line } from "./conversation.ts";
import type { Evidence, Tariff } from "./tariff.ts";

/** About what a provider puts around each block. */
const FRAME_CHARS = 30;
/** A count that is further from our estimate than this is of something that the session does not hold. */
const PLAUSIBLE = { least: 0.4, most: 2.5 };
const LEAST_FACTOR = 0.1;
/** Of less text than this, the frame is too large a part to learn from. */
const TELLING_CHARS = 1_000;

export function textTokens(chars: number, { charsPerToken }: Tariff, blocks = 1): number {
  return Math.round((chars + blocks * FRAME_CHARS) / charsPerToken);
}

/** A message's line until an answer gives the true count. `shownChars` is what we send of it. */
export function estimatedLine(item: Item, tariff: Tariff, shownChars = item.chars): Line {
  const { message, chars, blocks, imageTokens } = item;
  const whole = textTokens(chars, tariff, blocks) + imageTokens;
  const shown = textTokens(shownChars, tariff, blocks) + imageTokens;
  // Often only a summary of the reasoning is stored, but the provider counts it whole, going out and coming back.
  const hasThought = message.role === "assistant" && thoughtsIn(message) > 0;
  const thinking = hasThought ? message.usage.reasoning || Math.max(0, message.usage.output - whole) : 0;
  return {
    item,
    whole,
    shown,
    shownChars,
    thinking,
    unexplained: 0,
    isWantedBack: isResult(item) && item.detour !== undefined,
  };
}

export function noteCounts(note: string | undefined, tariff: Tariff): Partial<Line> {
  return { note: note === undefined ? undefined : textTokens(note.length, tariff), noteChars: note?.length };
}

/** Marks as many of the oldest results as the provider must have cleared, for a request to count only so many tokens. */
export function clearOldest(conversation: Conversation, counted: number, tariff: Tariff): void {
  if (conversation.tokens - counted <= NOISE_TOKENS) return;
  for (const [place, { item, note, shown }] of conversation.lines.entries()) {
    if (!isResult(item) || item.kind || note !== undefined) continue;
    if (conversation.tokens - shown / 2 <= counted) return;
    conversation.edit(place, noteCounts("", tariff));
  }
}

/** Whether a request of this many tokens shows that the provider has let go of all earlier reasoning. */
export function hasForgottenThinking({ tokens, thinking }: Conversation, counted: number): boolean {
  return thinking > 0 && tokens - counted > thinking * 0.7;
}

/** For a request that only added these lines to the last one, so that all of its growth is theirs. */
export function shareGrowth(
  conversation: Conversation,
  fresh: readonly Line[],
  counted: number,
  evidence: Evidence,
): void {
  const images = sum(fresh.map(({ item }) => item.imageTokens));
  const estimated = sum(fresh.map((line) => conversation.tokensOf(line) - line.thinking));
  const factor = 1 + (counted - conversation.tokens) / estimated;
  // An image's estimate can be far off, and says nothing of text.
  if (!(factor > (images > 0 ? 0 : PLAUSIBLE.least)) || (images === 0 && factor > PLAUSIBLE.most)) return;
  scale(conversation, fresh, factor);
  const chars = sum(fresh.map(({ item }) => item.chars + item.blocks * FRAME_CHARS));
  const isWhole = !conversation.isEdited || fresh.every(({ whole, shown }) => whole === shown);
  if (images === 0 && isWhole && chars >= TELLING_CHARS) evidence.noticeText(chars, estimated * factor);
}

/**
 * For a request that is much smaller than it should be, as when another extension prunes it, or that another model
 * has counted: the factor by which the text of every line has changed.
 */
export function factorOfAll(conversation: Conversation, counted: number): number {
  const text = sum(
    conversation.lines.map((line) => (conversation.isEdited && line.note !== undefined ? 0 : line.shown)),
  );
  return Math.max(LEAST_FACTOR, 1 + (counted - conversation.tokens) / Math.max(1, text));
}

export function scale(conversation: Conversation, lines: readonly Line[], factor: number): void {
  for (const line of lines)
    conversation.recount(line, { whole: Math.round(line.whole * factor), shown: Math.round(line.shown * factor) });
}

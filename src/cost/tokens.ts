// Estimates of tokens, which stand until the provider gives a count.

import type { Item } from "../history/item.ts";
import { isResult } from "../history/results.ts";
import { thoughtsIn } from "../history/thinking.ts";
import type { Change } from "../history/turn.ts";
import type { Line } from "./conversation.ts";
import type { Tariff } from "./tariff.ts";

/** About what a provider puts around each block. */
export const FRAME_CHARS = 30;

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
    note: undefined,
    shownChars,
    noteChars: undefined,
    thinking,
    isBound: false,
    unexplained: 0,
    isWantedBack: isResult(item) && item.detour !== undefined,
  };
}

export function noteCounts(noteChars: number | undefined, tariff: Tariff): Partial<Line> {
  return { note: noteChars === undefined ? undefined : textTokens(noteChars, tariff), noteChars };
}

export function countsAfter(change: Extract<Change, { type: "note" | "replacement" }>, tariff: Tariff): Partial<Line> {
  if (change.type === "note") return noteCounts(change.note?.length, tariff);
  const tokens = textTokens(change.chars, tariff);
  return { whole: tokens, shown: tokens, thinking: 0 };
}

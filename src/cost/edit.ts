// How a feature changes the conversation that requests carry. It says so once, for the live request and every replay.

import type { Item } from "../history/item.ts";
import { isResult, type Result } from "../history/results.ts";
import type { BatchCause } from "../history/turn.ts";
import type { Loss } from "./cache.ts";
import type { Conversation } from "./conversation.ts";
import type { Tariff } from "./tariff.ts";
import { noteCounts } from "./tokens.ts";

/** A request that is about to go. It holds all that a decision may depend on. */
export interface Moment {
  readonly conversation: Conversation;
  readonly tariff: Tariff;
  readonly now: number;
  readonly loss: Loss | undefined;
  /** The tokens past which Pi compacts. Undefined where it never does. */
  readonly limit: number | undefined;
  /** Pi is about to compact, and a batch would take the place of that. */
  readonly isFull: boolean;
  readonly requests: number;
  /** What the session has been billed so far, and what it would have been with no edit, in tokens at the input price. */
  readonly billed: number;
  readonly billedBare: number;
}

/** Results to fold, by their places in the conversation, oldest first. */
export interface Decision {
  readonly cause: BatchCause;
  readonly places: readonly number[];
}

export interface RequestEdit {
  /** What it adds to the tools of every request. */
  readonly toolTokens: (tariff: Tariff) => number;
  /** What is sent of a message while it is neither folded nor kept whole by the user. */
  readonly shownChars: (item: Item, tariff: Tariff) => number;
  readonly noteChars: (result: Result) => number;
  /** A replay goes by this, as writing every note would take a tenth of its time. */
  readonly usualNoteChars: number;
  readonly decide: (moment: Moment) => Decision | undefined;
}

export function fold(
  conversation: Conversation,
  { places }: Decision,
  noteChars: RequestEdit["noteChars"],
  tariff: Tariff,
): void {
  for (const place of places)
    conversation.edit(place, noteCounts(noteChars(conversation.lines[place]?.item as Result), tariff));
}

/** After a change of model, since how much of a long result is sent depends on the window. */
export function recutAll(conversation: Conversation, edit: RequestEdit | undefined, tariff: Tariff): void {
  for (const [place, { item }] of conversation.lines.entries())
    recut(conversation, place, isResult(item) && item.isPinned ? undefined : edit, tariff);
}

/** Counts as much of a line as the edit sends. With no edit, as for a result that the user keeps, that is all of it. */
export function recut(conversation: Conversation, place: number, edit: RequestEdit | undefined, tariff: Tariff): void {
  const line = conversation.lines[place];
  if (!line) return;
  const { item, whole } = line;
  const shownChars = edit?.shownChars(item, tariff) ?? item.chars;
  if (shownChars !== line.shownChars)
    conversation.edit(place, { shownChars, shown: Math.round(whole * (shownChars / item.chars || 1)) });
}

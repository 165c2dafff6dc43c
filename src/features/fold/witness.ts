// Another extension may mask a secret or withhold a result, in requests alone. No note and no recall may undo that.

import type { ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { Messages } from "../../history/item.ts";
import { isResult, type Result } from "../../history/results.ts";
import type { Timeline } from "../../history/timeline.ts";
import { ENTRY, type Entry, type EntryData, ownEntry } from "../../policy/entries.ts";
import type { Replaced } from "./edit.ts";
import { comparable, conversationIn, textsIn } from "./payload-texts.ts";
import { textIn } from "./sizes.ts";

type Content = ToolResultMessage["content"];
type Alterations = Record<keyof EntryData<typeof ENTRY.altered>, string[]>;

/** A result in a request, with its place there and the call that it has there. */
interface Sighting {
  readonly at: number;
  readonly content: Content;
  readonly call: ToolCall | undefined;
}

/** No format makes more items than this of a result, its call and what the model said with it. */
const ITEMS_PER_MESSAGE = 4;
const MOST_ADDED_CHARS = 1_000;

/** Sets what requests carry against what the session stores, and records the difference on the branch. */
export class Witness {
  readonly #append: (entry: Entry) => void;
  /** The last request as it reached us, and how many of the branch's results had come by then. */
  #last: { timeline: Timeline; messages: Messages; results: number; isThorough: boolean } | undefined;
  /** What we then took out of it. */
  #replaced: Replaced = [];
  /** The results that the request is the first to carry, as they left us. */
  #outgoing = new Map<Result, Sighting>();

  constructor(append: (entry: Entry) => void) {
    this.#append = append;
  }

  /**
   * Looks at the new results alone, so that a request costs the same in a long session. The first one that `isEdited`
   * has them all looked at, as an extension may have been installed since they were new.
   */
  noticeRequest(timeline: Timeline, messages: Messages, isEdited: boolean): void {
    const last = this.#last?.timeline === timeline ? this.#last : undefined;
    const { all } = timeline.results;
    const unanswered = timeline.gap.changes.filter((change) => change.type === "item" && isResult(change.item));
    const known = isEdited && !last?.isThorough ? 0 : (last?.results ?? all.length - unanswered.length);
    this.#last = { timeline, messages, results: all.length, isThorough: isEdited };
    this.#replaced = [];
    this.#outgoing = this.#compare(known);
  }

  /** Takes copies, as a later extension may edit the request in place. */
  noticeEdit(replaced: Replaced): void {
    const messages = this.#last?.messages ?? [];
    this.#replaced = replaced;
    for (const [stored, { at, call }] of this.#outgoing) {
      const content = (messages[at] as ToolResultMessage).content.map((part) => ({ ...part }));
      this.#outgoing.set(stored, { at, content, call: call && stored.call });
    }
  }

  /** What an extension does after us shows only in the provider's own form of the request. */
  noticePayload(payload: unknown): void {
    const fresh = this.#outgoing;
    this.#outgoing = new Map();
    const items = conversationIn(payload);
    if (fresh.size === 0 || items.length === 0) return;
    const isWhole = (texts: ReadonlySet<string>, { content, call }: Sighting): [result: boolean, call: boolean] => [
      carriesResult(texts, content),
      carriesCall(texts, call),
    ];
    const end = textsIn(items.slice(-ITEMS_PER_MESSAGE * (fresh.size + 2)));
    const doubtful = [...fresh].filter(([, sighting]) => isWhole(end, sighting).includes(false));
    const all = doubtful.length > 0 ? textsIn(items) : end;
    const found: Alterations = { results: [], unseen: [], calls: [] };
    for (const [stored, sighting] of doubtful) {
      const [hasResult, hasCall] = isWhole(all, sighting);
      if (!hasResult && stored.alteration !== "unseen") found.unseen.push(stored.id);
      if (!hasCall && !stored.isCallAltered) found.calls.push(stored.id);
    }
    this.#record(found);
  }

  /** Looks at every result again, as an extension may begin to change one long after it was new. */
  review(timeline: Timeline): ReadonlyMap<Result, Pick<Sighting, "content">> {
    return this.#last?.timeline === timeline ? this.#compare(0) : new Map();
  }

  /** Compares the branch's results from this one on, and gives those that the last request had. */
  #compare(from: number): Map<Result, Sighting> {
    if (!this.#last) return new Map();
    const { timeline, messages, results } = this.#last;
    const expected = timeline.results.all.slice(from, results).filter(({ index }) => index >= timeline.firstKept);
    const sightings = sight(
      timeline,
      messages,
      this.#replaced,
      new Set(expected),
      timeline.results.all.length - results,
    );
    const found: Alterations = { results: [], unseen: [], calls: [] };
    for (const stored of expected) {
      const { content, call } = sightings.get(stored) ?? {};
      if (!stored.alteration && !isSame(content, stored.replacement ?? stored.message.content))
        found.results.push(stored.id);
      if (!stored.isCallAltered && JSON.stringify(call?.arguments) !== JSON.stringify(stored.call?.arguments))
        found.calls.push(stored.id);
    }
    this.#record(found);
    return sightings;
  }

  #record(found: Alterations): void {
    if (Object.values(found).some((ids) => ids.length > 0)) this.#append(ownEntry(ENTRY.altered, found));
  }
}

/** Goes back from the request's end until it has found them all. The branch's last `skipped` results came after it. */
function sight(
  timeline: Timeline,
  messages: Messages,
  replaced: Replaced,
  wanted: ReadonlySet<Result>,
  skipped: number,
): Map<Result, Sighting> {
  const sightings = new Map<Result, Sighting>();
  let fromEnd = skipped;
  let awaitingCall: { stored: Result; at: number; content: Content }[] = [];
  for (let at = messages.length - 1; at >= 0 && sightings.size < wanted.size; at--) {
    const message = messages[at];
    if (message?.role === "toolResult") {
      fromEnd++;
      const stored = timeline.results.find({ ...message, content: replaced[at] ?? message.content }, fromEnd);
      if (stored && wanted.has(stored)) awaitingCall.push({ stored, at, content: replaced[at] ?? message.content });
    } else if (message?.role === "assistant") {
      const calls = message.content.filter((part) => part.type === "toolCall");
      for (const { stored, ...seen } of awaitingCall) sightings.set(stored, { ...seen, call: calls[stored.callIndex] });
      awaitingCall = [];
    }
  }
  return sightings;
}

function isSame(seen: Content | undefined, stored: Content): boolean {
  const substanceOf = (part: Content[number] | undefined): string | undefined =>
    part?.type === "image" ? part.data : part?.text;
  return seen?.length === stored.length && stored.every((part, at) => substanceOf(part) === substanceOf(seen[at]));
}

/** A format has a result's parts apart or joined, and may put words of its own around them, such as for a picture. */
function carriesResult(texts: ReadonlySet<string>, content: Content): boolean {
  const whole = comparable(textIn(content));
  if (whole === "" || texts.has(whole)) return true;
  const parts = content.flatMap((part) => (part.type === "text" ? comparable(part.text) : []));
  const holdsAll = (text: string): boolean =>
    text.length >= whole.length &&
    text.length <= whole.length + MOST_ADDED_CHARS &&
    parts.every((part) => text.includes(part));
  return parts.every((part) => part === "" || texts.has(part)) || texts.values().some(holdsAll);
}

/** A format has a call's arguments as they are, or as JSON. */
function carriesCall(texts: ReadonlySet<string>, call: ToolCall | undefined): boolean {
  return texts.has(JSON.stringify(call?.arguments)) || textsIn(call?.arguments).isSubsetOf(texts);
}

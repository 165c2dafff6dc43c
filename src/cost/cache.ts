// When a provider's cache is lost, and how much of it a changed request still hits.
import { type Gap, isBy, type Turn } from "../history/turn.ts";
import { RECALL_TOOL } from "../policy/tool.ts";
import { sum } from "../util/lists.ts";
import type { Conversation } from "./conversation.ts";
import { type Patch, withoutTools } from "./request/patch.ts";
import type { Tariff } from "./tariff.ts";
import { appendsSections, changeStyle } from "./wire.ts";

/** Why a request misses the cache whatever we do to its results. */
export type Loss = "compaction" | "model" | "tools" | "prompt" | "expired";

/** Providers cache in steps, so Pi counts no smaller miss, and nor do we. */
export const NOISE_TOKENS = 1_024;
const LOOK_BACK = 20;

/** For the request that follows `last` and `gap` at the time `now`. */
export function lossBefore(last: Turn | undefined, gap: Gap, tariff: Tariff, now: number): Loss | undefined {
  if (!last) return undefined;
  const { model, lifeSeconds } = tariff;
  if (!isBy(last.answer, model)) return "model";
  const style = changeStyle(model);
  const rewritesTools = ({ toolsAdded = [], toolsRemoved = [] }: Patch): boolean =>
    (toolsAdded.length > 0 && style === "rewrite") || (toolsRemoved.length > 0 && style !== "append");
  if (gap.hasHiddenToolChange || gap.patches.some(rewritesTools)) return "tools";
  if (!appendsSections(model) && gap.patches.some(({ sections = {} }) => Object.keys(sections).length > 0))
    return "prompt";
  if (idleSeconds(last, gap, now) > lifeSeconds) return "expired";
  return gap.changes.some(({ type }) => type === "compaction") ? "compaction" : undefined;
}

/** The gap as it would be had folding never been switched. */
export function withoutFolding(gap: Gap): Gap {
  if (gap.patches.length === 0) return gap;
  return { ...gap, patches: gap.patches.map((patch) => withoutTools(patch, (name) => name === RECALL_TOOL)) };
}

/** Whether a request that was changed in its middle shows that the cache had not expired: it still hit the prompt. */
export function hitsHead(cacheRead: number, head: number): boolean {
  // The head is itself an estimate, as the provider has only counted it with the first message.
  return cacheRead > 0 && cacheRead >= head * 0.9;
}

export function idleSeconds(last: Turn, { warmings }: Gap, now: number): number {
  return (now - (warmings.at(-1)?.at ?? last.endedAt)) / 1000;
}

/** Gives the tokens that a warm cache still holds once the line at `place` changes, with `before` tokens before it. */
export function hitsOf(
  conversation: Conversation,
  tariff: Tariff,
  now: number,
): (place: number, before: number) => number {
  if (tariff.hits === "prefix") return (_place, before) => Math.min(before, conversation.sent);
  const { lines, head, unchangedFrom } = conversation;
  /** Where earlier requests ended, newest first. */
  const ends: { place: number; tokens: number }[] = [];
  let tokens = conversation.tokens;
  let distance = 0;
  for (let place = lines.length - 1; place >= unchangedFrom; place--) {
    const line = lines[place];
    if (!line) break;
    const { message, blocks } = line.item;
    tokens -= conversation.tokensOf(line);
    if (tariff.hits === "markers" || message.role !== "assistant") distance += blocks;
    if (distance > LOOK_BACK) break;
    if (message.role === "assistant" && now - message.timestamp <= tariff.lifeSeconds * 1000)
      ends.push({ place, tokens });
  }
  const oldest = ends.at(-1)?.place ?? Infinity;
  const otherwise = tariff.hits === "markers" ? head : 0;
  return (place) => (place < oldest ? undefined : ends.find((end) => end.place <= place))?.tokens ?? otherwise;
}

/** What a model that the session comes back to still holds: its own last request, if nothing in that has changed. */
export function hitOnReturn(conversation: Conversation, tariff: Tariff, now: number): number {
  const { lines, unchangedFrom, firstChanged } = conversation;
  const place = lines.findLastIndex(
    ({ item: { message } }) => message.role === "assistant" && isBy(message, tariff.model),
  );
  const answer = lines[place]?.item.message;
  if (!answer || place < unchangedFrom || place > firstChanged || now - answer.timestamp > tariff.lifeSeconds * 1000)
    return 0;
  const isInReach = tariff.hits === "prefix" || sum(lines.slice(place).map(({ item }) => item.blocks)) <= LOOK_BACK;
  return isInReach ? tokensBefore(conversation, place) : 0;
}

/** What a warm cache still holds once the prompt or the tools change, with so many `tokens` before the change. */
export function hitInHead(tokens: number, keepsTools: boolean, { hits }: Tariff): number {
  // Pi puts a marker after the last tool.
  const isHit = hits === "prefix" || (hits === "markers" && keepsTools);
  return isHit && tokens >= NOISE_TOKENS ? tokens : 0;
}

/** The tokens before a line. */
export function tokensBefore(conversation: Conversation, place: number): number {
  return conversation.lines
    .slice(place)
    .reduce((left, line) => left - conversation.tokensOf(line), conversation.tokens);
}

/** What the next request reads from a cache that is warm. */
export function warmHit(conversation: Conversation, tariff: Tariff, now: number): number {
  const place = conversation.firstChanged;
  if (place === Infinity) return conversation.sent;
  return Math.min(conversation.sent, hitsOf(conversation, tariff, now)(place, tokensBefore(conversation, place)));
}

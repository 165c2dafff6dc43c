// Pi's compaction, as far as it bears on the bill.
import { sum } from "../util/lists.ts";
import type { Conversation, Line } from "./conversation.ts";
import type { Tariff, Tokens } from "./tariff.ts";
import { textTokens } from "./tokens.ts";

/** Pi's own rule of thumb, for what the provider has not counted yet and for what it keeps. */
const PI_CHARS_PER_TOKEN = 4;
/** Pi cuts each result to this for the summary. */
export const SUMMARISED_RESULT_CHARS = 2_000;
const INSTRUCTION_CHARS = 1_800;
/** A guess at the length of a summary, for a session that has had none: a share of what it is made from. */
const SUMMARY = { share: 0.08, leastTokens: 100, mostTokens: 2_500 };

/** What Pi takes the conversation's size to be, as it decides whether to compact. */
export function countedByPi(conversation: Conversation): number {
  let { tokens } = conversation;
  for (const line of conversation.unanswered) tokens += estimatedByPi(line) - conversation.tokensOf(line);
  return tokens;
}

/** The place of the first line that Pi would keep. 0 if it would find nothing to summarise. */
export function firstKeptPlace({ lines }: Conversation, keptTokens: number): number {
  let place = lines.length;
  for (let kept = 0; place > 0 && kept < keptTokens; place--) kept += estimatedByPi(lines[place - 1] as Line);
  // A result stays with its call.
  const canBegin = ({ item }: Line): boolean => item.role !== "toolResult";
  const next = lines.findIndex((line, at) => at >= place && canBegin(line));
  const first = next >= 0 ? next : lines.findLastIndex(canBegin);
  return first > (lines[0]?.item.role === "compactionSummary" ? 1 : 0) ? first : 0;
}

/** The request for a summary of these lines, which no cache serves. */
export function summaryUsage(lines: readonly Line[], tariff: Tariff, summaryTokens?: number): Tokens {
  const sizes = lines.map(({ item: { message, chars } }) =>
    message.role === "toolResult" ? Math.min(chars, SUMMARISED_RESULT_CHARS) : chars,
  );
  const input = textTokens(sum(sizes) + INSTRUCTION_CHARS, tariff, lines.length);
  const guess = Math.min(SUMMARY.mostTokens, Math.max(SUMMARY.leastTokens, input * SUMMARY.share));
  // Pi sets no marker in it, but a provider that caches at every request's end charges for that write too.
  const cacheWrite = tariff.hits === "endings" ? input : 0;
  return { input: input - cacheWrite, cacheRead: 0, cacheWrite, output: Math.round(summaryTokens ?? guess) };
}

function estimatedByPi({ item }: Line): number {
  return Math.ceil((item.chars + item.thinkingChars) / PI_CHARS_PER_TOKEN) + item.imageTokens;
}

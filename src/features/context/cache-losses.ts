// The lost caches as Pi's `/session` counts them: over every branch, in the order in which it was written.

import { idleSeconds, NOISE_TOKENS } from "../../cost/cache.ts";
import type { Step } from "../../cost/step.ts";
import { promptTokens, type Turn } from "../../history/timeline.ts";
import { listed, plural } from "../../util/text.ts";

export interface CacheLoss {
  /** Counted from 1, over every branch. */
  readonly request: number;
  readonly at: string;
  readonly tokens: number;
  readonly cause: string | null;
}

/** By Pi's own rule: a request read less from the cache than the one before had sent, and no summary came between. */
export function cacheLosses(steps: readonly Step[]): CacheLoss[] {
  const losses: CacheLoss[] = [];
  let last: Turn | undefined;
  let sent = 0;
  let isReported = false;
  for (const [at, step] of steps.entries()) {
    const { answer, gap, endedAt } = step.turn;
    if (gap.hasSummary) {
      sent = 0;
      isReported = false;
    }
    const warmed = promptTokens(gap.warmings.at(-1)?.usage);
    sent = warmed || sent;
    const tokens = Math.min(sent, promptTokens(answer.usage)) - (answer.usage?.cacheRead ?? 0);
    isReported ||= warmed + (answer.usage?.cacheRead ?? 0) + (answer.usage?.cacheWrite ?? 0) > 0;
    if (last && isReported && tokens > NOISE_TOKENS)
      losses.push({ request: at + 1, at: new Date(endedAt).toISOString(), tokens, cause: causeOf(step, last) });
    sent = promptTokens(answer.usage) || sent;
    last = step.turn;
  }
  return losses;
}

function causeOf({ turn: { gap, answer }, loss, isChanged }: Step, last: Turn): string | null {
  const tools = `the tools changed${gap.commands.length > 0 ? ` (${listed(gap.commands, 2)})` : ""}`;
  if (loss === "model") return "the model changed";
  if (loss === "tools") return tools;
  if (loss === "prompt") return "the prompt changed";
  if (loss === "expired")
    return `it expired, after ${plural(Math.round(idleSeconds(last, gap, answer.timestamp) / 60), "idle minute")}`;
  if (gap.isFolding !== last.gap.isFolding) return `folding was switched ${gap.isFolding ? "on" : "off"}`;
  if (gap.batches.length > 0) return "old results were folded";
  if (gap.changes.some(({ type }) => type === "replacement")) return "an extension edited the conversation";
  if (isChanged) return gap.isClearing ? "the provider cleared old results" : "folded results were brought back";
  return gap.isBranched ? "the session moved to another branch" : null;
}

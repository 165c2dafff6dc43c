// Which requests lost the cache, by the rule of Pi's `/session`, and why.
import { promptTokens, type Turn } from "../history/turn.ts";
import { NOISE_TOKENS } from "./cache.ts";
import type { Step } from "./step.ts";

export const LOSS_CAUSES = {
  model: "the model changed",
  tools: "the tools changed",
  prompt: "the prompt changed",
  expired: "it expired",
  "fold-on": "folding was switched on",
  "fold-off": "folding was switched off",
  batch: "old results were folded",
  edited: "an extension edited the conversation",
  cleared: "the provider cleared old results",
  unfolded: "folded results were brought back",
  branch: "the session moved to another branch",
  unknown: "cause unknown",
};

export interface LostCache {
  readonly tokens: number;
  readonly cause: keyof typeof LOSS_CAUSES;
}

export class CacheWatch {
  #last: Turn | undefined;
  #sent = 0;
  #isReported = false;

  /** A request has lost the cache if it read less than the one before had sent, and no summary came between. */
  take(step: Step): LostCache | undefined {
    const { answer, gap } = step.turn;
    const last = this.#last;
    const warmed = promptTokens(gap.warmings.at(-1)?.usage);
    const sent = warmed || (gap.hasSummary ? 0 : this.#sent);
    const { cacheRead, cacheWrite } = answer.usage;
    const tokens = Math.min(sent, promptTokens(answer.usage)) - cacheRead;
    this.#isReported = (this.#isReported && !gap.hasSummary) || warmed + cacheRead + cacheWrite > 0;
    this.#sent = promptTokens(answer.usage) || sent;
    this.#last = step.turn;
    return last && this.#isReported && tokens > NOISE_TOKENS ? { tokens, cause: causeOf(step, last) } : undefined;
  }
}

function causeOf({ turn: { gap }, loss, isChanged }: Step, last: Turn): LostCache["cause"] {
  if (loss && loss !== "compaction") return loss;
  if (gap.isFolding !== last.gap.isFolding) return gap.isFolding ? "fold-on" : "fold-off";
  if (gap.batches.length > 0) return "batch";
  if (gap.changes.some(({ type }) => type === "replacement")) return "edited";
  if (isChanged) return gap.isClearing ? "cleared" : "unfolded";
  return gap.isBranched ? "branch" : "unknown";
}

// The lost caches as Pi's `/session` counts them: over every branch, in the order in which it was written.

import { idleSeconds } from "../../cost/cache.ts";
import { CacheWatch, LOSS_CAUSES, type LostCache } from "../../cost/cache-losses.ts";
import type { Step } from "../../cost/step.ts";
import type { Turn } from "../../history/turn.ts";
import { listed, plural } from "../../util/text.ts";

export interface CacheLoss {
  /** Counted from 1, over every branch. */
  readonly request: number;
  readonly at: string;
  readonly tokens: number;
  readonly cause: string | null;
}

export function cacheLosses(steps: readonly Step[]): CacheLoss[] {
  const watch = new CacheWatch();
  return steps.flatMap((step, at) => {
    const lost = watch.take(step);
    const last = steps[at - 1]?.turn;
    if (!lost || !last) return [];
    const cause = describeCause(lost, step.turn, last);
    return { request: at + 1, at: new Date(step.turn.endedAt).toISOString(), tokens: lost.tokens, cause };
  });
}

function describeCause({ cause }: LostCache, { gap, answer }: Turn, last: Turn): string | null {
  if (cause === "tools" && gap.commands.length > 0) return `${LOSS_CAUSES.tools} (${listed(gap.commands, 2)})`;
  if (cause !== "expired") return cause === "unknown" ? null : LOSS_CAUSES[cause];
  const minutes = Math.round(idleSeconds(last, gap, answer.timestamp) / 60);
  return `${LOSS_CAUSES.expired}, after ${plural(minutes, "idle minute")}`;
}

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { requestsAhead } from "../../cost/payback.ts";
import { type Patch, withoutTools } from "../../cost/request/patch.ts";
import { appendsSections, changeStyle } from "../../cost/wire.ts";
import type { Candidate } from "./conversation.ts";
import type { Batch, Journal } from "./journal.ts";

/** No provider is known to keep a prefix for longer. */
const LONGEST_CACHE_SECONDS = 24 * 60 * 60;

type PiModel = NonNullable<ExtensionContext["model"]>;

/** Why the next request misses the cache whatever we do. `lastSentAt` is that of any branch, which shares a prefix. */
export function cacheLoss(
  { answer, gap, concealed }: Journal,
  model: PiModel,
  lastSentAt: number,
  now: number,
): Batch["cause"] | undefined {
  if (!answer) return undefined;
  if (gap.isCompacted) return "compaction";
  if (answer.provider !== model.provider || answer.model !== model.id) return "model";
  const style = changeStyle(model);
  const rewrites = ({ sections = {}, toolsAdded = [], toolsRemoved = [] }: Patch): boolean =>
    (Object.keys(sections).length > 0 && !appendsSections(model)) ||
    (toolsAdded.length > 0 && style === "rewrite") ||
    (toolsRemoved.length > 0 && style !== "append");
  const patches = gap.patches.map((patch) => withoutTools(patch, (name) => concealed.has(name)));
  if (gap.isRevealed || patches.some(rewrites)) return "tools";
  const life =
    model.promptCache?.[process.env.PI_CACHE_RETENTION === "long" ? "long" : "short"] ?? LONGEST_CACHE_SECONDS;
  return now - Math.max(gap.warmAt, lastSentAt) > life * 1000 ? "expired" : undefined;
}

/**
 * The candidates that are worth folding while the cache is warm, if any are. A batch costs the cache once, and each
 * request until then pays for what waits, which is the problem of how much to order at a time. Its answer is to wait
 * until the stock is √(2 × the cost of a batch × what each request adds).
 */
export function worthFolding(
  candidates: readonly Candidate[],
  { requests, foldedChars }: Journal,
  rates: { anew: number; cached: number },
): readonly Candidate[] {
  const ahead = requestsAhead(requests);
  // In cached characters, as the savings are.
  const costOf = ({ rebilledChars }: Candidate): number =>
    (rebilledChars * Math.max(0, rates.anew - rates.cached)) / rates.cached;
  let [best, saved] = [{ count: 0, saved: 0, gain: 0 }, 0];
  // A small result far back may cost more of the cache than it ever saves.
  for (const [at, candidate] of candidates.entries()) {
    saved += candidate.chars;
    const gain = saved * ahead - costOf(candidate);
    if (gain > best.gain) best = { count: at + 1, saved, gain };
  }
  // Text between the candidates is billed again once, however they are batched. Only the recent part is, each time.
  const perBatch = candidates[0] ? costOf(candidates[0]) : 0;
  const perRequest = (foldedChars + saved) / Math.max(1, requests);
  return best.saved >= Math.sqrt(2 * perBatch * perRequest) ? candidates.slice(0, best.count) : [];
}

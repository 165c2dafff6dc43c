import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { roomForRequest, tokensIn } from "../../cost/estimate.ts";
import { toolsAfter } from "../../cost/request/patch.ts";
import { RECALL_TOOL } from "../../policy/tool.ts";
import { describeRebill, effectOf } from "../../store/cache.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { grouped, plural } from "../../util/text.ts";
import type { Folder } from "./folder.ts";
import type { Tally } from "./savings.ts";

/** What the next request bills again, now that folding is switched. */
export function describeSwitchCost(before: Snapshot, after: Snapshot, folder: Folder, ctx: ExtensionContext): string {
  const { next } = effectOf(before, after);
  if (wasFolded(after) === folder.isWorking) return describeRebill(after, next);
  const { folded, foldable, fromFirstNote, firstId } = folder.sizes(ctx);
  // A lost cache is a moment for a batch. Where tools change in place, it is lost only from the first note on.
  const rebilledTokens =
    next.rebilledTokens > 0
      ? next.rebilledTokens + tokensIn(folder.isWorking ? -folded - foldable : folded)
      : tokensIn(fromFirstNote + (folder.isWorking ? 0 : folded));
  const dropped = next.rebilledTokens > 0 ? undefined : folder.thinkingAfter(ctx, firstId);
  return describeRebill(after, { rebilledTokens: Math.max(0, rebilledTokens) }, 0, dropped);
}

/** What comes back with the next request, and whether that fits. Blank if the last had nothing folded. */
export function describeUnfolding(
  snapshot: Snapshot,
  { results, chars }: Tally,
  folder: Folder,
  ctx: ExtensionContext,
): string {
  if (results === 0 || !wasFolded(snapshot)) return "";
  const back = `${plural(results, "folded result")} will be whole again in the next request (+${grouped(chars)} chars).`;
  const model = folder.model(ctx);
  const tokens = (ctx.getContextUsage()?.tokens ?? 0) + tokensIn(chars);
  if (!model || tokens <= folder.limit(model)) return back;
  const fate =
    tokens > roomForRequest(model.contextWindow)
      ? `it no longer fits the window of ${grouped(model.contextWindow)}: run /compact first`
      : "Pi will then /compact it, unless you switch folding on again";
  return `${back} At about ${grouped(tokens)} tokens ${fate}.`;
}

function wasFolded(snapshot: Snapshot): boolean {
  return toolsAfter(snapshot.history().patches).has(RECALL_TOOL);
}

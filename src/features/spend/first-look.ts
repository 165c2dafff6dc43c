// The notice's own look at recent history.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { recordNotice } from "../../config/notices.ts";
import { percent } from "../../cost/estimate.ts";
import { LIMITS } from "../../policy/limits.ts";
import { describeAmount } from "./amounts.ts";
import { readPeriod, USUAL_PERIOD } from "./query.ts";
import { select } from "./selection.ts";
import { type SourceUses, sourceOf } from "./source.ts";
import { tallyOf, unitOf } from "./tally.ts";
import { whatIfs } from "./what-if.ts";

const WORTH_TELLING = 0.1;

export async function tellOfSaving(session: SourceUses, ctx: ExtensionContext, signal: AbortSignal): Promise<void> {
  const source = sourceOf(session, ctx, { files: LIMITS.noticeSessions, bytes: LIMITS.noticeBytes });
  const period = readPeriod(USUAL_PERIOD);
  const { statements, older } = await source.read({ period, scope: "all" }, signal);
  const tally = await tallyOf(select(statements, period), signal);
  signal.throwIfAborted();
  const unit = unitOf(tally);
  const [best] = whatIfs(tally, tally, session.store.getState());
  if (!best || best[unit] <= tally[unit] * WORTH_TELLING) return;
  const saving = `${describeAmount(best, unit)} (${percent(best[unit] / tally[unit])})`;
  const terms = [...tally.caps.keys()].some(source.isSubscription) ? " at list prices" : "";
  const span = older > 0 ? "your latest sessions" : "the last 30 days";
  ctx.ui.notify(
    `One step would have saved ${saving}${terms} over ${span}: ${best.text}. /tbox spend shows where the money went, and takes that step with a key.`,
    // Pi would write a plain notice over the reply that came before it.
    "warning",
  );
  await recordNotice({ spend: true });
}

import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Estimate } from "../../../cost/estimate.ts";
import { estimate } from "../../../cost/estimate.ts";
import type { Needs } from "../../../pi/session.ts";
import { answersToolbox, nestedCallsIn } from "../../../policy/calls.ts";
import { planDeclaredOnDemand } from "../../../policy/plans/toggle.ts";
import { outlookOf } from "../../../store/cache.ts";
import { setupOf } from "../../../store/metering.ts";
import { snapshotAfter } from "../../../store/preview.ts";
import type { SavingStep, Snapshot } from "../../../store/snapshot.ts";
import { totalChars } from "../../../store/summaries.ts";
import { Refusal } from "../../../util/refusal.ts";
import type { Account } from "./read-payload.ts";
import { largestFirst, readPayload } from "./read-payload.ts";
import { rebuildRequest } from "./rebuild.ts";
import type { CacheLoss, SessionUsage } from "./usage.ts";
import { cacheLosses, totalUsage } from "./usage.ts";

/** What `context --json` prints, so its fields are a promise. */
export interface ContextReport extends Account {
  /** We did not see that request go out, or there has been none. */
  readonly estimated: boolean;
  readonly requests: number;
  readonly total: Estimate;
  readonly usage: SessionUsage;
  /** Of all tokens that were sent. Null before any was. */
  readonly cacheShare: number | null;
  readonly cacheLosses: readonly CacheLoss[];
  readonly steps: readonly SavingStep[];
}

export function reportContext(
  snapshot: Snapshot,
  ctx: ExtensionContext,
  session: Needs<"lastPayload" | "conversation">,
): ContextReport {
  const payload = session.lastPayload();
  const branch = ctx.sessionManager.getBranch();
  const rebuilt = payload === undefined ? rebuildRequest(snapshot, ctx, session.conversation(ctx)) : undefined;
  const { parts: read, results } = readPayload(rebuilt?.payload ?? payload, ranThroughToolbox(branch));
  const parts = rebuilt ? largestFirst([...read, { id: "declarations", chars: rebuilt.declarationChars }]) : read;
  const usage = totalUsage(ctx.sessionManager.getEntries());
  const sent = usage.input + usage.cacheRead + usage.cacheWrite;
  return {
    estimated: rebuilt !== undefined,
    requests: branch.filter((entry) => entry.type === "message" && entry.message.role === "assistant").length,
    total: estimate(totalChars(parts), snapshot.pricer().basis.model),
    parts,
    results,
    usage,
    cacheShare: sent > 0 ? usage.cacheRead / sent : null,
    cacheLosses: cacheLosses(branch, ctx.model?.promptCache?.short),
    steps: savingSteps(snapshot),
  };
}

function ranThroughToolbox(branch: readonly SessionEntry[]): Map<string, string> {
  const tools = new Map<string, string>();
  for (const entry of branch) {
    if (entry.type !== "message" || entry.message.role !== "toolResult" || !answersToolbox(entry.message)) continue;
    const [own] = nestedCallsIn({ ...entry.message });
    // OpenAI Responses has two ids, which Pi joins.
    const { toolCallId } = entry.message;
    if (own) for (const id of [toolCallId, toolCallId.replace(/\|.*/, "")]) tools.set(id, String(own.name));
  }
  return tools;
}

/** The two that save most. Tools on demand have no schemas left to slim. */
function savingSteps(snapshot: Snapshot): SavingStep[] {
  const onDemand = onDemandStep(snapshot);
  const others = snapshot.parentPid
    ? []
    : snapshot.effects.flatMap(({ step, schemaForm }) => (onDemand && schemaForm ? [] : (step?.(snapshot) ?? [])));
  return largestFirst([...(onDemand ? [onDemand] : []), ...others]).slice(0, 2);
}

function onDemandStep(snapshot: Snapshot): SavingStep | undefined {
  const plan = planDeclaredOnDemand(snapshot);
  if (plan instanceof Refusal || snapshot.parentPid) return undefined;
  const { chars, lowersBill } = outlookOf(snapshot, setupOf(snapshotAfter(snapshot, plan.entries)));
  return lowersBill ? { command: "all auto --on", text: "Put every toolset that is on, on demand", chars } : undefined;
}

import { planDeclaredOnDemand } from "../../policy/plans/toggle.ts";
import { outlookOf } from "../../store/cache.ts";
import { setupOf } from "../../store/metering.ts";
import { snapshotAfter } from "../../store/preview.ts";
import type { SavingStep, Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";

export function onDemandStep(snapshot: Snapshot): SavingStep | undefined {
  const plan = planDeclaredOnDemand(snapshot);
  if (plan instanceof Refusal) return undefined;
  const { chars, tokens, lowersBill } = outlookOf(snapshot, setupOf(snapshotAfter(snapshot, plan.entries)));
  return lowersBill
    ? { command: "all auto --on", text: "Put every toolset that is on, on demand", chars, tokens }
    : undefined;
}

// The steps that would lower the open session's bill now.
import type { SavingStep, Snapshot } from "../store/snapshot.ts";
import type { Step } from "./controls.ts";

export interface Offer {
  readonly step: Step;
  readonly saving: SavingStep;
}

/** The two that save most. A subagent has none, as its parent decides. */
export function offersOf(snapshot: Snapshot, steps: readonly Step[]): Offer[] {
  const offers: Offer[] = [];
  for (const step of snapshot.parentPid ? [] : steps) {
    const isNeedless = step.cuts !== undefined && offers.some((offer) => offer.step.cuts === step.cuts);
    const saving = isNeedless ? undefined : step.offer(snapshot);
    if (saving) offers.push({ step, saving });
  }
  return offers.sort((a, b) => b.saving.tokens - a.saving.tokens).slice(0, 2);
}

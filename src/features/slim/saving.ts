import { describeEstimate, type Estimate, estimate } from "../../cost/estimate.ts";
import { isSlim } from "../../cost/lean-schema.ts";
import { stillSentChars } from "../../store/cache.ts";
import { offeredTools } from "../../store/metering.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { sum } from "../../util/sum.ts";

/** What slim saves in each request, or would save. */
export interface SlimSaving extends Estimate {
  readonly enabled: boolean;
}

export function selectSlim(snapshot: Snapshot): SlimSaving {
  const pricer = snapshot.pricer();
  const carried = (slim: boolean): number =>
    pricer.bill(snapshot, offeredTools(snapshot), slim).total + sum(stillSentChars(snapshot, slim).values());
  return { enabled: isSlim(snapshot.options), ...estimate(carried(false) - carried(true), pricer.basis.model) };
}

export function describeSlim(saving: SlimSaving): string {
  const { enabled, chars } = saving;
  if (chars === 0) return `${enabled ? "on" : "off"}, with nothing to remove from these tools`;
  return `${enabled ? "on, and saves" : "off; /tbox slim on would save"} ${describeEstimate(saving)}`;
}

export function slimWarnings({ options }: Snapshot): string[] {
  if (options.project.slim !== undefined) return ["tbox.slim in the project's settings is ignored: slim is global."];
  if (typeof (options.global.slim ?? false) === "boolean") return [];
  return ["tbox.slim in the global settings is neither true nor false, so slim is off. Run /tbox slim on or off."];
}

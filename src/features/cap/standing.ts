// How the present model's cap stands, for `status` and for a warning.
import { CAPS, type CapRecord, modelKey } from "../../config/caps.ts";
import { estimate } from "../../cost/estimate.ts";
import type { Model } from "../../cost/wire.ts";
import type { Saving, Snapshot } from "../../store/snapshot.ts";
import { grouped } from "../../util/text.ts";
import { shortSize } from "./size.ts";

export function recordOf({ options }: Snapshot, model: Model): CapRecord | undefined {
  return CAPS.read(options, "global").value?.[modelKey(model)];
}

/** Pi's setting counts back from the window, so it means another size once that changes. */
export function describeNewWindow({ tokens, wrote }: CapRecord, model: Model): string | undefined {
  if (tokens + wrote === model.contextWindow) return undefined;
  const change = `from ${grouped(tokens + wrote)} to ${grouped(model.contextWindow)} tokens`;
  const renewal = tokens < model.contextWindow ? `/tbox cap ${shortSize(tokens)} sets it again, and ` : "";
  return `The window of ${modelKey(model)} has changed ${change}, so its cap no longer fits. ${renewal}/tbox cap off removes it.`;
}

/** `findObstacle` says what in the settings keeps a cap from working. Its estimate is of a request at the cap. */
export function capSaving(
  snapshot: Snapshot,
  model: Model,
  findObstacle: () => string | undefined,
): Saving | undefined {
  const record = recordOf(snapshot, model);
  const limit = snapshot.cap();
  const asked = record?.tokens ?? limit;
  if (asked === undefined) return undefined;
  const tariff = snapshot.tariff();
  const size = estimate(Math.round((limit ?? 0) * tariff.charsPerToken), tariff, limit ?? 0);
  const enabled = limit !== undefined;
  const obstacle = (enabled ? record && describeNewWindow(record, model) : findObstacle()) ?? null;
  const state = enabled
    ? `on: Pi compacts past ${grouped(limit)} tokens`
    : `${grouped(asked)} tokens, but not in force`;
  const amount = { ...size, enabled, asked, obstacle };
  return { key: "cap", label: "Cap", amount, text: obstacle ? `${state}. ${obstacle}` : state };
}

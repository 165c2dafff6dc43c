import { Type } from "typebox";
import { setting } from "../../config/setting.ts";
import { describeEstimate, describeTotal, estimate } from "../../cost/estimate.ts";
import { leanSchema, type SchemaForm, WHOLE_SCHEMA } from "../../cost/lean-schema.ts";
import { describeSetback, outlookOf, stillSentChars } from "../../store/cache.ts";
import { offeredTools } from "../../store/metering.ts";
import type { CostEffect, Saving, SavingStep, Snapshot } from "../../store/snapshot.ts";
import { describeOverruling, isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import { plural } from "../../util/text.ts";

export const SLIM = setting("slim", Type.Boolean(), { isGlobal: true, holdsStill: true });

export const SLIM_EFFECT = {
  schemaForm: (state) => (isSwitchedOn(state, "slim") ? leanSchema : undefined),
  saving(snapshot): Saving {
    const carried = (form: SchemaForm): number => {
      const pricer = snapshot.pricer().withSchemas(form);
      return pricer.bill(snapshot, offeredTools(snapshot)).total + sum(stillSentChars(snapshot, pricer).values());
    };
    const saved = estimate(carried(WHOLE_SCHEMA) - carried(leanSchema), snapshot.tariff());
    const amount = { enabled: isSwitchedOn(snapshot, "slim"), ...saved };
    return { key: "slim", label: "Slim", amount, text: describe(snapshot, amount) };
  },
} satisfies CostEffect;

/** The answer of bare `/tbox slim`, after so many slimmed requests. */
export function describeSlim(snapshot: Snapshot, requests: number): string {
  const { text, amount } = SLIM_EFFECT.saving(snapshot);
  const { tokens, price, cachedPrice } = amount;
  // Only the first request pays the full price for what the later ones read from the cache.
  const cost = price === null ? null : price + (cachedPrice ?? price) * (requests - 1);
  const saved = `At that rate it has saved ${describeTotal(tokens * requests, cost)} in ${plural(requests, "request")} since Pi opened this session.`;
  const lines = [`Slim is ${text}.`, describeOverruling(snapshot, "slim"), requests > 0 && tokens > 0 && saved];
  return lines.filter(Boolean).join("\n");
}

export function slimStep(snapshot: Snapshot): SavingStep | undefined {
  if (isSwitchedOn(snapshot, "slim") || snapshot.ledger.profile?.definition.slim === false) return undefined;
  const { chars, tokens, lowersBill } = outlookOf(snapshot, { pricer: snapshot.pricer().withSchemas(leanSchema) });
  return lowersBill ? { command: "slim on", text: "Slim the schemas", chars, tokens } : undefined;
}

function describe(snapshot: Snapshot, saving: Saving["amount"]): string {
  const { enabled, chars } = saving;
  if (chars === 0) return `${enabled ? "on" : "off"}, with nothing to remove from these tools`;
  if (snapshot.ledger.profile?.definition.slim === false)
    return `off in this profile; it would save ${describeEstimate(saving)}`;
  if (enabled) return `on, and saves ${describeEstimate(saving)}`;
  const outlook =
    snapshot.history().requests > 0 && outlookOf(snapshot, { pricer: snapshot.pricer().withSchemas(leanSchema) });
  return outlook && !outlook.lowersBill
    ? `off; it would save ${describeEstimate(saving)} in a new session, but here ${describeSetback(outlook)}`
    : `off; /tbox slim on would save ${describeEstimate(saving)}`;
}

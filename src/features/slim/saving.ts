import { Type } from "typebox";
import { setting } from "../../config/setting.ts";
import { hitsHead, lossBefore } from "../../cost/cache.ts";
import { describeEstimate, describeTotal, dollars, estimate, priceOf, tokensIn } from "../../cost/estimate.ts";
import { leanSchema, type SchemaForm, WHOLE_SCHEMA } from "../../cost/lean-schema.ts";
import type { Step } from "../../cost/step.ts";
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
    const saved = estimate(slimmedChars(snapshot), snapshot.tariff());
    const amount = { enabled: isSwitchedOn(snapshot, "slim"), ...saved };
    return { key: "slim", label: "Slim", amount, text: describe(snapshot, amount) };
  },
} satisfies CostEffect;

/** What slim takes off each request, or would if it were on. */
export function slimmedChars(snapshot: Snapshot): number {
  const carried = (form: SchemaForm): number => {
    const pricer = snapshot.pricer().withSchemas(form);
    return pricer.bill(snapshot, offeredTools(snapshot)).total + sum(stillSentChars(snapshot, pricer).values());
  };
  return carried(WHOLE_SCHEMA) - carried(leanSchema);
}

/** The answer of bare `/tbox slim`, for a branch with these steps. */
export function describeSlim(snapshot: Snapshot, steps: readonly Step[]): string {
  const tariff = snapshot.tariff();
  const tokensOf = ({ turn }: Step): number => tokensIn(turn.gap.slimmedChars, tariff);
  const saved = steps.map(tokensOf);
  const requests = saved.filter((tokens) => tokens > 0).length;
  const cost = sum(steps.map((step, at) => dollarsSaved(step, steps[at - 1], tokensOf)));
  const span = `in ${plural(requests, "request")} of this branch`;
  const total =
    cost < 0
      ? `It has cost ${dollars(-cost)} more than it has saved ${span}, because switching it lost the cache.`
      : `It has saved ${describeTotal(sum(saved), cost)} ${span}.`;
  const state = `Slim is ${SLIM_EFFECT.saving(snapshot).text}.`;
  return [state, describeOverruling(snapshot, "slim"), requests > 0 && total].filter(Boolean).join("\n");
}

/** On one request, less what it paid for again if switching slim lost a cache that would have held. */
function dollarsSaved(step: Step, last: Step | undefined, tokensOf: (step: Step) => number): number {
  const { turn, tariff, usage, cached } = step;
  const tokens = tokensOf(step);
  const tokensBefore = last ? tokensOf(last) : tokens;
  const otherLoss = lossBefore(last?.turn, { ...turn.gap, hasHiddenToolChange: false }, tariff, turn.answer.timestamp);
  const lostCache = (tokens === 0) !== (tokensBefore === 0) && step.hasCache && otherLoss === undefined;
  const wouldHit = lostCache || hitsHead(usage.cacheRead, step.head);
  const rebilled = lostCache ? cached + tokensBefore - tokens - usage.cacheRead : 0;
  const weight = tokens * (wouldHit ? tariff.cached : tariff.anew) - rebilled * (tariff.anew - tariff.cached);
  return priceOf(weight, tariff) ?? 0;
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

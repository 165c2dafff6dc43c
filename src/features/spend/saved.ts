// What the steps that have been taken have saved.
import type { Amount } from "../../archive/statement.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { plural } from "../../util/text.ts";
import { savedOff, savedOnDemand } from "./head-cuts.ts";
import type { Tally } from "./tally.ts";
import { describeCompactions, isCapped } from "./what-if.ts";

/** Negative where it has cost more than it saved. */
export interface Saved extends Amount {
  readonly remedy: "fold" | "cap" | "onDemand" | "off";
  readonly text: string;
  readonly price: string;
  /** What it would have saved on the requests that went without it. Only for one that is on now. */
  readonly would?: Amount;
}

export function savedIn(tally: Tally, snapshot: Snapshot): Saved[] {
  const saved: Saved[] = [];
  const { has, would } = tally.fold;
  const isFolding = isSwitchedOn(snapshot, "fold");
  if (isFolding || has.tokens !== 0) {
    const price = `${plural(has.results, "result")} folded`;
    saved.push({ remedy: "fold", text: "Folding", ...amountOf(has), price, would: isFolding ? would : undefined });
  }
  for (const [model, { has, would }] of tally.caps) {
    if (!isCapped(snapshot, model)) continue;
    const text = `The cap on ${model.slice(model.indexOf("/") + 1)}`;
    saved.push({ remedy: "cap", text, ...amountOf(has), price: describeCompactions(has.compactions), would });
  }
  const onDemand = savedOnDemand(tally);
  if (onDemand) saved.push({ remedy: "onDemand", text: "Having tools on demand", ...onDemand, price: "" });
  const off = savedOff(tally, (tool) => (snapshot.catalog.tools.has(tool) ? snapshot.costOf(tool) : 0));
  if (off) saved.push({ remedy: "off", text: "Having tools off", ...off, price: "" });
  return saved;
}

function amountOf({ cost, tokens }: Amount): Amount {
  return { cost, tokens };
}

import { describePrice, estimate } from "../cost/estimate.ts";
import type { Receipt } from "../pi/commit.ts";
import { withShortNames } from "../policy/names.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { describeRebill, describeStaleSkills, describeStillSent, effectOf, selectStillSent } from "../store/cache.ts";
import { movedSkills } from "../store/changes.ts";
import { describeExceptions } from "../store/read-only.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { describeTooManyTools } from "../store/warnings.ts";
import { plural } from "../util/text.ts";
import type { Invocation } from "./command.ts";
import { describeLosses, describeRefused } from "./receipt.ts";

/** Answers a command that committed: its own sentences, then what that did to the request. */
export function replyWithEffect(
  { reply }: Pick<Invocation, "reply">,
  receipt: Receipt,
  sentences: readonly string[],
): Promise<void> {
  const { before, after, added, removed, refused } = receipt;
  const moves = [
    removed.length > 0 ? `${plural(removed.length, "tool")} removed` : "",
    added.length > 0 ? `${plural(added.length, "tool")} added` : "",
  ];
  const lines = [
    ...sentences,
    ...receipt.notes,
    describeLosses(before, after),
    describeExceptions(before, after),
    describeRefused(refused.filter((name) => !after.isExcluded(name))),
    ...describeEffect(before, after, moves.filter(Boolean).join(", ")),
    added.length > 0 ? describeTooManyTools(after) : "",
  ];
  return reply.say(
    withShortNames(after.catalog, lines.filter(Boolean).join("\n")),
    refused.length > 0 ? "warning" : "info",
  );
}

/**
 * What a change does to the next request: its size, told after the `deed` if there is one, its cache, and what it
 * still carries. Where there is nothing to say, the sentence is blank.
 */
export function describeEffect(before: Snapshot, after: Snapshot, deed = ""): [size: string, ...cache: string[]] {
  const { growth, savedTokens, next } = effectOf(before, after);
  const stillSent = selectStillSent(after);
  const isConcerned = stillSent.tools.some((name) => before.active.has(name) !== after.active.has(name));
  return [
    describeGrowth(before, after, deed, -savedTokens),
    describeRebill(after, next, savedTokens),
    isConcerned ? describeStillSent(stillSent) : "",
    movedSkills(before, after).length > 0 ? describeStaleSkills(after) : "",
    describeOnDemand(before, after, growth),
  ];
}

/** The part of that which a panel's own figures do not show. */
export function describeCache({ before, after }: Pick<Receipt, "before" | "after">): string {
  return describeEffect(before, after).slice(1).filter(Boolean).join("\n");
}

/** On demand is no saving by itself: `toolbox` has a cost. */
function describeOnDemand(before: Snapshot, after: Snapshot, growth: number): string {
  const wasDeclared = (name: string): boolean => before.active.has(name) && !before.onDemand.has(name);
  if (growth <= 0) return "";
  // What comes back from off costs more, and would cost more yet if it were on.
  const isRaised = before.masked
    .entries()
    .some(
      ([name, mask]) =>
        mask !== "on-demand" && name !== TOOLBOX_TOOL && (after.onDemand.has(name) || !after.masked.has(name)),
    );
  if (isRaised || !after.onDemand.values().some(wasDeclared) || after.bill().total < before.bill().total) return "";
  return "That raises the bill: toolbox costs more than these tools do. Leave them on, or put larger ones on demand too.";
}

function describeGrowth(before: Snapshot, after: Snapshot, deed: string, growth: number): string {
  if (growth === 0) return deed && `${deed}.`;
  const tokens = plural(Math.abs(growth), "token");
  const price = describePrice(estimate(0, after.tariff(), Math.abs(growth)));
  const amount = price ? `${tokens} (${price})` : tokens;
  if (deed === "") return `Each request ${growth < 0 ? "shrinks" : "grows"} by ${amount}.`;
  const hasGained = after.active.values().some((name) => !before.active.has(name) && after.catalog.tools.has(name));
  if (growth > 0 && !hasGained) return `${deed}, but each request grows by ${amount}.`;
  return `${deed} (${growth < 0 ? "−" : "+"}${tokens} a request${price && `: ${price}`}).`;
}

import { startingEntries } from "../config/starting-profile.ts";
import type { Receipt } from "../pi/commit.ts";
import type { Needs } from "../pi/session.ts";
import { planRestore } from "../policy/plans/focus.ts";
import { sparingSkills } from "../policy/plans/skill-rule.ts";
import { BUILT_IN_NAMES } from "../policy/tool.ts";
import { labelled } from "../util/text.ts";
import type { Invocation } from "./command.ts";

/** Goes back to what a new session would start with. */
export function restoreDefaults(
  session: Needs<"commit" | "rereadSettings">,
  { ctx, line }: Invocation,
  { sparesSkills = false } = {},
): Receipt {
  const snapshot = session.rereadSettings();
  const plan = planRestore(snapshot, startingEntries(snapshot.options, ctx.model));
  return session.commit(sparesSkills ? sparingSkills(snapshot, plan) : plan, {
    command: line,
    rereadPins: true,
    blanket: "default",
  });
}

export function describeProfile(receipt: Receipt): string[] {
  const { profile } = receipt.after.ledger;
  return [
    profile
      ? `The profile is ${profile.name}, as ${profile.cause === "model" ? "for this model" : "in a new session"}.`
      : "",
    ...describeLeaving(receipt),
  ];
}

/** Tools that write must not come back unnamed. */
export function describeLeaving({ before, after, added }: Receipt): string[] {
  const left = before.ledger.profile?.name;
  const back = added.filter((name) => BUILT_IN_NAMES.has(name) && before.masked.has(name));
  return [left && left !== after.ledger.profile?.name ? `Left the profile ${left}.` : "", labelled("Back on", back)];
}

import { readProfiles, startingEntries } from "../config/profiles.ts";
import type { Receipt } from "../pi/commit.ts";
import type { Needs } from "../pi/session.ts";
import { planRestore } from "../policy/plans/focus.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Invocation } from "./command.ts";

/** Goes back to what a new session would start with. */
export function restoreDefaults(session: Needs<"commit" | "rereadSettings">, { ctx, line }: Invocation): Receipt {
  const snapshot = session.rereadSettings();
  const plan = planRestore(snapshot, startingEntries(readProfiles(snapshot.options), ctx.model));
  return session.commit(plan, { command: line, rereadPins: true });
}

export function describeProfile({ ledger: { profile } }: Snapshot): string {
  return profile
    ? `The profile is ${profile.name}, as ${profile.cause === "model" ? "for this model" : "in a new session"}.`
    : "";
}

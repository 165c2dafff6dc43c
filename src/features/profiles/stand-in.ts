// What follows when the user's default profile, or their read-only one for this model, cannot be applied.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { failAloud } from "../../commands/flag-failure.ts";
import { describeIgnored } from "../../config/ignored.ts";
import { isStandIn, profileFor, readDefault } from "../../config/starting-profile.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { SESSION_START } from "../../policy/entries.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Needs } from "../feature.ts";

export const STAND_IN_ADVICE =
  "This session is read-only until you mend that and /reload, or choose another with /tbox profile.";

/** Why the session is in the stand-in, if it is. */
export function describeStandIn(snapshot: Snapshot, ctx: ExtensionContext): string[] {
  const subject = failedProfile(snapshot);
  if (!subject) return [];
  const { options, ledger } = snapshot;
  const { faults } = ledger.profile?.cause === "model" ? profileFor(options, ctx.model) : readDefault(options);
  const causes = options.doubt ? [options.doubt] : faults.map((fault) => describeIgnored(ctx, fault));
  // One text, so that no number of causes pushes the advice out of the warning.
  return [[`Your ${subject} cannot be applied.`, ...causes, ...(ctx.hasUI ? [STAND_IN_ADVICE] : [])].join("\n")];
}

/** Nobody reads a script's warnings, so it gets no answer. Commands are no input, and still run. */
export function standInGate(session: Needs<"store">, replyTo: ReplyTo): Pick<Hooks, "onInput" | "onRun"> {
  const refuse = (ctx: ExtensionContext): Promise<void> | undefined => {
    const subject = ctx.hasUI ? undefined : failedProfile(session.store.getState());
    if (!subject) return undefined;
    const message = `No request was sent. Mend your ${subject}, or choose another with --tbox-profile <name>.`;
    return failAloud(ctx, replyTo(ctx, SESSION_START), message);
  };
  return {
    onInput: (_event, ctx) => refuse(ctx)?.then(() => ({ action: "handled" })),
    // Another extension can start a run with no input.
    onRun(_event, ctx) {
      const refusal = refuse(ctx);
      if (refusal) ctx.abort();
      return refusal;
    },
  };
}

function failedProfile({ ledger: { profile } }: Snapshot): string | undefined {
  if (!isStandIn(profile) || profile?.cause === "user") return undefined;
  return profile?.cause === "model" ? "profile for this model" : "default profile";
}

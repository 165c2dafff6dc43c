import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ReplyTo } from "../../bridge/reply.ts";
import { flagFailure } from "../../commands/flag-failure.ts";
import { entering, plainName } from "../../config/profiles.ts";
import { isStandIn, STAND_IN } from "../../config/starting-profile.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { warn } from "../../pi/notices.ts";
import type { Ledger } from "../../policy/ledger.ts";
import { PROFILE_FLAG } from "../../policy/profile.ts";
import { loosens } from "../../policy/read-only.ts";
import { Refusal } from "../../util/refusal.ts";
import type { Needs } from "../feature.ts";
import type { Arrival } from "./arrival.ts";
import { STAND_IN_ADVICE } from "./stand-in.ts";
import { describeIdle, switchTo, usableProfile } from "./switch.ts";

interface ProfileFlag {
  readonly hooks: Hooks;
  readonly isDue: (arrival: Arrival) => boolean;
  /** Gives what the user has to be told, other than a failure. */
  readonly apply: (arrival: Arrival, ctx: ExtensionContext) => Promise<string[]>;
}

/** `pi --tbox-profile <name>` starts in a profile. */
export function profileFlag(
  session: Needs<"store" | "refresh" | "rescan" | "commit" | "flag">,
  replyTo: ReplyTo,
): ProfileFlag {
  const failure = flagFailure(PROFILE_FLAG, replyTo, STAND_IN_ADVICE);
  let isUnchecked = false;

  const isDue = ({ reason, left }: Arrival): boolean => {
    const word = session.flag(PROFILE_FLAG);
    if (typeof word !== "string") return false;
    if (reason === "startup" || reason === "new") return true;
    const { profile } = session.store.getState().ledger;
    if (reason === "reload") return standsInForFlag(profile);
    // A profile that the user has left must not come back, and a read-only one that they are in must not end.
    const wasInIt = left?.cause === "user" && (standsInForFlag(left) || plainName(left.name) === plainName(word));
    return wasInIt && loosens(left.definition, profile?.definition);
  };

  const enter = (word: string, command: string, ctx: ExtensionContext): void => {
    const snapshot = session.rescan();
    const profile = plainName(word) === "off" ? undefined : usableProfile(snapshot, ctx, word);
    // The user may have a read-only profile of that name, which the project's must not loosen.
    if (profile?.source === "project" && snapshot.options.doubt) throw new Refusal(snapshot.options.doubt);
    switchTo(session, profile, command);
  };

  const apply: ProfileFlag["apply"] = async ({ left, reason }, ctx) => {
    const word = String(session.flag(PROFILE_FLAG));
    const command = `pi --${PROFILE_FLAG} ${word}`;
    try {
      enter(word, command, ctx);
      isUnchecked = true;
      return left && reason !== "new" ? [`${command} holds here too, until /tbox profile off.`] : [];
    } catch (error) {
      // With no interface nothing is sent, and a session that was resumed must not keep a mark of the mistake.
      if (ctx.hasUI && !standsInForFlag(session.store.getState().ledger.profile))
        session.commit({ entries: entering(STAND_IN, "user") }, { command });
      await failure.report(ctx, command, error);
      return [];
    }
  };

  const hooks: Hooks = {
    flags: { [PROFILE_FLAG]: "Start in a tbox profile" },
    ...failure.hooks,
    // A mistyped name must not leave its tools on without a word. By a run's start, Pi has waited for its servers.
    onRun(event, ctx) {
      const idle = isUnchecked ? describeIdle(session.refresh()) : [];
      isUnchecked = false;
      warn(
        ctx,
        idle.map((line) => `--${PROFILE_FLAG}: ${line}`),
        "/tbox profile",
      );
      return failure.hooks.onRun?.(event, ctx);
    },
  };
  return { hooks, isDue, apply };
}

function standsInForFlag(profile: Ledger["profile"]): boolean {
  return profile?.cause === "user" && isStandIn(profile);
}

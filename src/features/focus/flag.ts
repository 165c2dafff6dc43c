import type { ReplyTo } from "../../bridge/reply.ts";
import { flagFailure } from "../../commands/flag-failure.ts";
import type { Hooks } from "../../pi/hooks.ts";
import { leaveFocusEntries } from "../../policy/entries.ts";
import { planFocus } from "../../policy/plans/focus.ts";
import type { Needs } from "../feature.ts";
import { findUnit } from "./unit.ts";

type Uses = Needs<"rescan" | "commit" | "refuseInSubagent" | "flag">;

const FLAG = "tbox";

/** `pi --tbox <group|+toolset>` starts focused. */
export function focusFlag(session: Uses, replyTo: ReplyTo): Hooks {
  let due = false;
  const failure = flagFailure(FLAG, replyTo);
  let isProvisional = false;
  const applyIfDue: Hooks["onReady"] = async ({ early }, ctx) => {
    const word = session.flag(FLAG);
    if (!due || typeof word !== "string") return;
    due = early;
    const command = `pi --${FLAG} ${word}`;
    try {
      session.refuseInSubagent();
      const snapshot = session.rescan();
      session.commit(planFocus(snapshot, findUnit(snapshot, word.trim())), { command });
    } catch (error) {
      if (early) {
        // Its toolset may be yet to come. Until that is known, the run that cannot wait gets none.
        if (session.rescan().parentPid) return;
        isProvisional = true;
        return void session.commit(planFocus(session.rescan(), { label: word, ids: [word] }), { command });
      }
      if (isProvisional) session.commit({ entries: leaveFocusEntries() }, { command });
      await failure.report(ctx, command, error);
    }
  };

  return {
    flags: { [FLAG]: "Start focused on a tbox group or +toolset" },
    onStart({ reason }) {
      // A reload, a fork or a resume from inside Pi must not bring back a focus that the user left.
      due = reason === "startup" || reason === "new";
    },
    // Not sooner: other extensions declare toolsets and MCP servers in their own session_start.
    onReady: applyIfDue,
    ...failure.hooks,
  };
}

import { replyWithEffect } from "../../commands/effect.ts";
import { describeLeaving } from "../../commands/restore.ts";
import type { Needs } from "../../pi/session.ts";
import { KEY_PREFIX } from "../../policy/toolset.ts";
import { changesBetween, describeChanges } from "../../store/changes.ts";
import { excerpt } from "../../util/text.ts";
import type { Feature, NamedCall } from "../feature.ts";

export function undo(session: Needs<"store" | "commit" | "refuseInSubagent">): Feature {
  const run = async (invocation: NamedCall): Promise<void> => {
    session.refuseInSubagent();
    const { stepsOn } = await import("./steps.ts");
    const { planReturn } = await import("./plan.ts");
    const { catalog, ledger } = session.store.getState();
    const known = new Set(catalog.known.values().map(({ persistKey }) => persistKey));
    const isOurs = (key: string): boolean => key.startsWith(KEY_PREFIX) || known.has(key);
    const step = stepsOn(invocation.ctx.sessionManager.getBranch(), isOurs).at(-1);
    if (!step) return invocation.reply.say("There is no change of tools to take back on this branch.");

    const receipt = session.commit(
      step.inverse ? { entries: [...step.inverse] } : planReturn(ledger, step.before, isOurs),
      { command: invocation.line, undoes: true },
    );
    const { before, after } = receipt;
    const { focus, focusLabel, profile } = after.ledger;
    const [left = ""] = describeLeaving(receipt);
    return replyWithEffect(invocation, receipt, [
      `Took back ${excerpt(step.command, 200)}.`,
      describeChanges(changesBetween(before, after), "\n"),
      left,
      profile && profile.name !== before.ledger.profile?.name ? `The profile is ${profile.name} again.` : "",
      Boolean(focus) === Boolean(before.ledger.focus)
        ? ""
        : focus
          ? `Focus is on ${focusLabel} again.`
          : "Focus is off again.",
      /--default\b/i.test(step.command) ? "Your settings stay as that command saved them." : "",
    ]);
  };
  return {
    actions: { undo: { run: (call) => run({ ...call, line: "/tbox undo" }) } },
    tbox: [
      {
        syntax: ["undo"],
        summary: "Take back your last change to this session",
        brief: "Take back the last switch",
        run,
      },
    ],
  };
}

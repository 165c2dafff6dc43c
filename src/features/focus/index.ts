import type { ReplyTo } from "../../bridge/reply.ts";
import { replyWithEffect } from "../../commands/effect.ts";
import { SCRIPTS_FLAG } from "../../commands/parameters.ts";
import {
  describeMoves,
  describeRefused,
  describeScriptOnly,
  describeStandIns,
  excludedTools,
} from "../../commands/receipt.ts";
import { describeProfile, restoreDefaults } from "../../commands/restore.ts";
import type { Receipt } from "../../pi/commit.ts";
import { membersOf } from "../../policy/groups.ts";
import { planFocus, planRelease, type Unit } from "../../policy/plans/focus.ts";
import { planSolo } from "../../policy/plans/toggle.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { Refusal } from "../../util/refusal.ts";
import { labelled, listed } from "../../util/text.ts";
import type { Command, Feature, Invocation, Needs } from "../feature.ts";
import { focusFlag } from "./flag.ts";
import { findUnit, unitParameter } from "./unit.ts";

type Uses = Needs<"store" | "refresh" | "rescan" | "commit" | "refuseInSubagent" | "flag" | "rereadSettings">;

const NO_FOCUS = "Focus is not on, so nothing changed. Your toggles are kept; /tbox defaults restore resets them.";

export function focus(session: Uses, replyTo: ReplyTo): Feature {
  const unit = unitParameter(session);
  const off: Command["run"] = (invocation) => {
    const before = session.store.getState();
    if (!before.ledger.focus) return invocation.reply.say(NO_FOCUS);
    const receipt = restoreDefaults(session, invocation, { sparesSkills: true });
    const lines = [
      "Focus is off: back to your defaults.",
      ...describeProfile(receipt),
      describeMoves(receipt.moved),
      ...receipt.after.problems,
    ];
    return replyWithEffect(invocation, receipt, lines);
  };
  const release: Command["run"] = (invocation) => {
    const before = session.store.getState();
    if (!before.ledger.focus) return invocation.reply.say(NO_FOCUS);
    const receipt = session.commit(planRelease(before), { command: invocation.line, blanket: "off" });
    return replyWithEffect(invocation, receipt, ["Focus is released. The same tools stay on, and toggles work again."]);
  };
  const tbox: Command[] = [
    { syntax: ["focus", "off"], summary: "Leave focus and go back to your defaults", run: off },
    { syntax: ["focus", "release"], summary: "Leave focus and keep its tools", run: release },
    {
      syntax: ["focus", unit],
      flags: [SCRIPTS_FLAG],
      summary: "Lock the model to one group or toolset, and Pi's built-ins",
      run: (invocation) => enter(session, invocation, invocation.arg(unit)),
    },
    {
      syntax: ["solo", unit],
      flags: [SCRIPTS_FLAG],
      summary: "Switch one group or toolset on and the rest off, with no lock",
      run: (invocation) => solo(session, invocation, invocation.arg(unit)),
    },
  ];
  return { tbox, ...focusFlag(session, replyTo) };
}

function enter(session: Uses, invocation: Invocation, word: string): Promise<void> {
  const unit = findUnit(session.store.getState(), word);
  const receipt = session.commit(planFocus(session.store.getState(), unit, invocation.has(SCRIPTS_FLAG)), {
    command: invocation.line,
  });
  return replyWithSelection(invocation, receipt, unit, `Focused on ${unit.label}. /tbox focus off leaves it.`);
}

function solo(session: Uses, invocation: Invocation, word: string): Promise<void> {
  const snapshot = session.store.getState();
  const unit = findUnit(snapshot, word);
  const { installed } = membersOf(snapshot.catalog, unit.ids);
  if (installed.length === 0) {
    throw new Refusal(`No toolset of ${unit.label} is installed here. /tbox all off switches everything off.`);
  }
  const receipt = session.commit(planSolo(snapshot, installed, invocation.has(SCRIPTS_FLAG)), {
    command: invocation.line,
    blanket: "off",
  });
  return replyWithSelection(invocation, receipt, unit, `Solo ${unit.label}: all else is off.`);
}

function replyWithSelection(invocation: Invocation, receipt: Receipt, { ids }: Unit, headline: string): Promise<void> {
  const snapshot = receipt.after;
  const on = [...snapshot.catalog.toolsets.values()].filter(
    (toolset) => decisionOf(snapshot, toolset).state === "on" && (!toolset.isScriptOnly || ids.includes(toolset.id)),
  );
  const { missing } = membersOf(snapshot.catalog, ids);
  return replyWithEffect(invocation, receipt, [
    headline,
    on.length > 0 ? `On: ${listed(on.map(({ id }) => id))}` : "No toolset is on.",
    labelled("Missing here", missing),
    describeRefused(excludedTools(snapshot, on)),
    describeStandIns(snapshot),
    describeScriptOnly(snapshot, "off", ids),
  ]);
}

import type { Command, Invocation } from "../../commands/command.ts";
import { findUnit, unitParameter } from "../../commands/parameters.ts";
import {
  describeMoves,
  describeRefused,
  excludedTools,
  reachableServersNote,
  replyWithEffect,
} from "../../commands/receipt.ts";
import type { Host } from "../../pi/host.ts";
import { membersOf } from "../../policy/groups.ts";
import { planFocus, planRelease, planRestore } from "../../policy/plans/focus.ts";
import { planSolo } from "../../policy/plans/toggle.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed } from "../../util/text.ts";

const NO_FOCUS = "Focus is not on, so nothing changed. Your toggles are kept; /tbox defaults restore resets them.";

export function focusCommands(host: Host): Command[] {
  const unit = unitParameter(host);
  return [
    {
      syntax: ["focus", "off"],
      summary: "Leave focus and go back to your defaults",
      run: (invocation) => {
        if (!host.store.getState().ledger.focus) return invocation.reply.say(NO_FOCUS);
        const receipt = host.commit(planRestore(host.store.getState()), { command: invocation.line, rereadPins: true });
        return replyWithEffect(host, invocation, receipt, [
          "Focus is off: back to your defaults.",
          describeMoves(receipt.moved),
          ...host.store.getState().problems,
        ]);
      },
    },
    {
      syntax: ["focus", "release"],
      summary: "Leave focus and keep its tools",
      run: (invocation) => {
        if (!host.store.getState().ledger.focus) return invocation.reply.say(NO_FOCUS);
        const receipt = host.commit(planRelease(host.store.getState()), { command: invocation.line });
        return replyWithEffect(host, invocation, receipt, [
          "Focus is released. The same tools stay on, and toggles work again.",
        ]);
      },
    },
    {
      syntax: ["focus", unit],
      summary: "Lock the model to one unit and Pi's built-ins",
      run: (invocation) => focus(host, invocation, invocation.arg(unit)),
    },
    {
      syntax: ["solo", unit],
      summary: "Switch one unit on and the rest off, with no lock",
      run: (invocation) => solo(host, invocation, invocation.arg(unit)),
    },
  ];
}

function focus(host: Host, invocation: Invocation, word: string): Promise<void> {
  const unit = findUnit(host.store.getState(), word);
  const receipt = host.commit(planFocus(host.store.getState(), unit), { command: invocation.line });
  return replyWithEffect(host, invocation, receipt, [
    `Focused on ${unit.label}. /tbox focus off leaves it.`,
    ...describeSelection(host, unit.ids),
  ]);
}

function solo(host: Host, invocation: Invocation, word: string): Promise<void> {
  const snapshot = host.store.getState();
  const unit = findUnit(snapshot, word);
  const { installed } = membersOf(snapshot.catalog, unit.ids);
  if (installed.length === 0) {
    throw new Refusal(`No toolset of ${unit.label} is installed here. /tbox all off switches everything off.`);
  }
  const receipt = host.commit(planSolo(snapshot, installed), { command: invocation.line });
  return replyWithEffect(host, invocation, receipt, [
    `Solo ${unit.label}: all else is off.`,
    ...describeSelection(host, unit.ids),
  ]);
}

function describeSelection(host: Host, ids: readonly string[]): string[] {
  const snapshot = host.store.getState();
  const on = [...snapshot.catalog.toolsets.values()].filter((toolset) => decisionOf(snapshot, toolset).state === "on");
  const { missing } = membersOf(snapshot.catalog, ids);
  return [
    on.length > 0 ? `On: ${listed(on.map(({ id }) => id))}` : "No toolset is on.",
    missing.length > 0 ? `Missing here: ${listed(missing)}` : "",
    describeRefused(excludedTools(snapshot, on)),
    reachableServersNote(snapshot),
  ];
}

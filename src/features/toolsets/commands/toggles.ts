import { replyWithEffect } from "../../../commands/effect.ts";
import { SCRIPTS_FLAG, STATE, toolsetParameter } from "../../../commands/parameters.ts";
import {
  describeMoves,
  describeRefused,
  describeScriptOnly,
  describeStandIns,
  describeToggle,
  excludedTools,
} from "../../../commands/receipt.ts";
import { findDrift } from "../../../policy/drift.ts";
import { findToolsets } from "../../../policy/names.ts";
import { planAll, planToggle, refuseOnDemandCommand } from "../../../policy/plans/toggle.ts";
import { canBe, STATE_WORDS } from "../../../policy/toolset.ts";
import { labelled } from "../../../util/text.ts";
import type { Command, Invocation } from "../../feature.ts";
import type { Uses } from "../needs.ts";

export function toggleCommands(session: Uses): Command[] {
  const toolset = toolsetParameter(session);
  return [
    {
      syntax: [toolset, STATE],
      summary: "Switch a toolset on, off, or on demand",
      run: (invocation) => {
        const [snapshot, state] = [session.store.getState(), invocation.arg(STATE)];
        const named = findToolsets(snapshot.catalog, invocation.arg(toolset));
        const plan = refuseOnDemandCommand(named[0], state) ?? planToggle(snapshot, named, state);
        const receipt = session.commit(plan, { command: invocation.line });
        return replyWithEffect(invocation, receipt, describeToggle(receipt, named, state));
      },
    },
    {
      syntax: ["all", STATE],
      flags: [SCRIPTS_FLAG],
      summary: "Switch every toolset",
      run: (invocation) => toggleAll(session, invocation),
    },
    {
      syntax: ["sync"],
      summary: "Bring back tools that another extension took away",
      run: (invocation) => sync(session, invocation),
    },
  ];
}

function toggleAll(session: Uses, invocation: Invocation): Promise<void> {
  const [state, scripts] = [invocation.arg(STATE), invocation.has(SCRIPTS_FLAG)];
  const receipt = session.commit(planAll(session.store.getState(), state, scripts), { command: invocation.line });
  const snapshot = receipt.after;
  const named = [...snapshot.catalog.toolsets.values()].filter(
    (toolset) =>
      canBe(toolset, state) && (scripts || !toolset.isScriptOnly) && (state === "on" || !toolset.onlyStandsIn),
  );
  const [moved = "", ...caveats] = describeToggle(receipt, named, state);
  const isLeft = describeScriptOnly(snapshot, state) !== "";
  const unmoved =
    named.length === 0
      ? isLeft
        ? ""
        : "There are no toolsets to switch."
      : `Every ${isLeft ? "other " : ""}toolset is already ${STATE_WORDS[state]}.`;
  return replyWithEffect(invocation, receipt, [
    receipt.moved.length > 0 ? moved : unmoved,
    ...caveats,
    state === "on" ? "" : describeStandIns(snapshot),
    describeScriptOnly(snapshot, state),
  ]);
}

function sync(session: Uses, invocation: Invocation): Promise<void> {
  const receipt = session.commit({ entries: [], repair: "all" }, { command: invocation.line, rereadPins: true });
  const snapshot = receipt.after;
  const stillOff = findDrift(snapshot).flatMap(({ missing, leaked }) => [...missing, ...leaked]);
  const refused = [...new Set([...stillOff, ...excludedTools(snapshot, snapshot.catalog.known.values())])];
  const changed = receipt.moved.length + receipt.added.length + receipt.removed.length > 0;
  const lines = [
    ...snapshot.problems,
    receipt.moved.length > 0 ? `Pins changed on disk. ${describeMoves(receipt.moved)}` : "",
    labelled("Restored", receipt.added),
    labelled("Removed", receipt.removed),
    refused.length === 0 && !changed ? "Already in sync: the live tools match your choices." : "",
  ];
  if (refused.length === 0) return replyWithEffect(invocation, receipt, lines);
  return invocation.reply.say([...lines, describeRefused(refused)].filter(Boolean).join("\n"), "warning");
}

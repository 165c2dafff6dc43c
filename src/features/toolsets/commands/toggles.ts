import type { Command, Invocation } from "../../../commands/command.ts";
import { STATE, toolsetParameter } from "../../../commands/parameters.ts";
import {
  describeMoves,
  describeRefused,
  describeToggle,
  excludedTools,
  reachableServersNote,
  replyWithEffect,
} from "../../../commands/receipt.ts";
import { toggle } from "../../../commands/toggle.ts";
import type { Needs } from "../../../pi/session.ts";
import { findDrift } from "../../../policy/drift.ts";
import { findToolsets } from "../../../policy/names.ts";
import { planAll, refuseOnDemandCommand } from "../../../policy/plans/toggle.ts";
import { canBe, STATE_WORDS } from "../../../policy/toolset.ts";
import { listed } from "../../../util/text.ts";

type Uses = Needs<"store" | "refresh" | "commit">;

export function toggleCommands(session: Uses): Command[] {
  const toolset = toolsetParameter(session);
  return [
    {
      syntax: [toolset, STATE],
      summary: "Switch a toolset on, off, or on demand",
      run: (invocation) => {
        const named = findToolsets(session.store.getState().catalog, invocation.arg(toolset));
        const refusal = refuseOnDemandCommand(named[0], invocation.arg(STATE));
        if (refusal) throw refusal;
        return toggle(session, invocation, named, invocation.arg(STATE));
      },
    },
    { syntax: ["all", STATE], summary: "Switch every toolset", run: (invocation) => toggleAll(session, invocation) },
    {
      syntax: ["sync"],
      summary: "Bring back tools that another extension took away",
      run: (invocation) => sync(session, invocation),
    },
  ];
}

function toggleAll(session: Uses, invocation: Invocation): Promise<void> {
  const state = invocation.arg(STATE);
  const receipt = session.commit(planAll(session.store.getState(), state), { command: invocation.line });
  const snapshot = session.store.getState();
  const named = [...snapshot.catalog.toolsets.values()].filter((toolset) => canBe(toolset, state));
  const [moved, ...caveats] = describeToggle(snapshot, receipt, named, state);
  const unmoved =
    named.length === 0 ? "There are no toolsets to switch." : `Every toolset is already ${STATE_WORDS[state]}.`;
  return replyWithEffect(session, invocation, receipt, [
    receipt.moved.length > 0 ? moved : unmoved,
    ...caveats,
    state === "off" ? reachableServersNote(snapshot) : "",
  ]);
}

function sync(session: Uses, invocation: Invocation): Promise<void> {
  const receipt = session.commit({ entries: [], repair: "all" }, { command: invocation.line, rereadPins: true });
  const snapshot = session.store.getState();
  const stillOff = findDrift(snapshot).flatMap(({ missing, leaked }) => [...missing, ...leaked]);
  const refused = [...new Set([...stillOff, ...excludedTools(snapshot, snapshot.catalog.known.values())])];
  const changed = receipt.moved.length + receipt.added.length + receipt.removed.length > 0;
  const lines = [
    ...snapshot.problems,
    receipt.moved.length > 0 ? `Pins changed on disk. ${describeMoves(receipt.moved)}` : "",
    receipt.added.length > 0 ? `Restored: ${listed(receipt.added)}` : "",
    receipt.removed.length > 0 ? `Removed: ${listed(receipt.removed)}` : "",
    refused.length === 0 && !changed ? "Already in sync: the live tools match your choices." : "",
  ];
  if (refused.length === 0) return replyWithEffect(session, invocation, receipt, lines);
  return invocation.reply.say([...lines, describeRefused(refused)].filter(Boolean).join("\n"), "warning");
}

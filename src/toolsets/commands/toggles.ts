import type { Command, Invocation } from "../../commands/command.ts";
import { findDrift } from "../../core/drift.ts";
import { findToolsets, scriptServerNote } from "../../core/names.ts";
import { listed } from "../../core/text.ts";
import { canBe, STATE_WORDS, type Toolset, type ToolsetState } from "../../core/toolset.ts";
import type { Host } from "../../host/host.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { STATE, toolsetParameter } from "../parameters.ts";
import { planAll, planToggle, refuseOnDemandCommand } from "../plans/toggle.ts";
import { describeMoves, describeRefused, describeToggle, excludedTools, replyWithEffect } from "../receipt.ts";

export function toggleCommands(host: Host): Command[] {
  const toolset = toolsetParameter(host);
  return [
    {
      syntax: [toolset, STATE],
      summary: "Switch a toolset on, off, or on demand",
      run: (invocation) => {
        const named = findToolsets(host.store.getState().catalog, invocation.arg(toolset));
        const refusal = refuseOnDemandCommand(named[0], invocation.arg(STATE));
        if (refusal) throw refusal;
        return toggle(host, invocation, named, invocation.arg(STATE));
      },
    },
    { syntax: ["all", STATE], summary: "Switch every toolset", run: (invocation) => toggleAll(host, invocation) },
    {
      syntax: ["sync"],
      summary: "Bring back tools that another extension took away",
      run: (invocation) => sync(host, invocation),
    },
  ];
}

export function toggle(
  host: Host,
  invocation: Invocation,
  named: readonly Toolset[],
  state: ToolsetState,
  notes: readonly string[] = [],
): Promise<void> {
  const receipt = host.commit(planToggle(host.store.getState(), named, state), { command: invocation.line });
  return replyWithEffect(host, invocation, receipt, [
    ...describeToggle(host.store.getState(), receipt, named, state),
    ...notes,
  ]);
}

/** Says so when MCP servers with no toolset are still within the model's reach. */
export function reachableServersNote({ catalog, masked }: Snapshot): string {
  const reachable = [...catalog.scriptServers].filter(
    ([, tools]) => tools.length === 0 || tools.some((name) => !masked.has(name)),
  );
  return reachable.length > 0 ? scriptServerNote(reachable.map(([server]) => server)) : "";
}

function toggleAll(host: Host, invocation: Invocation): Promise<void> {
  const state = invocation.arg(STATE);
  const receipt = host.commit(planAll(host.store.getState(), state), { command: invocation.line });
  const snapshot = host.store.getState();
  const named = [...snapshot.catalog.toolsets.values()].filter((toolset) => canBe(toolset, state));
  const [moved, ...caveats] = describeToggle(snapshot, receipt, named, state);
  const unmoved =
    named.length === 0 ? "There are no toolsets to switch." : `Every toolset is already ${STATE_WORDS[state]}.`;
  return replyWithEffect(host, invocation, receipt, [
    receipt.moved.length > 0 ? moved : unmoved,
    ...caveats,
    state === "off" ? reachableServersNote(snapshot) : "",
  ]);
}

function sync(host: Host, invocation: Invocation): Promise<void> {
  const receipt = host.commit({ entries: [], repair: "all" }, { command: invocation.line, rereadPins: true });
  const snapshot = host.store.getState();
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
  if (refused.length === 0) return replyWithEffect(host, invocation, receipt, lines);
  return invocation.reply.say([...lines, describeRefused(refused)].filter(Boolean).join("\n"), "warning");
}

import type { Flag } from "../../../commands/command.ts";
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
import { planAll, planDeclaredOnDemand, planToggle, refuseOnDemandCommand } from "../../../policy/plans/toggle.ts";
import { decisionOf } from "../../../policy/resolve.ts";
import { canBe, STATE_WORDS, type ToolsetState } from "../../../policy/toolset.ts";
import { Refusal } from "../../../util/refusal.ts";
import { labelled } from "../../../util/text.ts";
import type { Command, Invocation, NamedCall, Needs } from "../../feature.ts";

type Uses = Needs<"store" | "refresh" | "commit">;

const NO_TOOLSETS =
  "There are no toolsets to switch: extensions and MCP servers bring them. /tbox tool <name> on|off switches Pi's own tools.";

const ON_FLAG: Flag = { name: "on", summary: "With auto: only the toolsets that are on" };

export function toggleCommands(session: Uses): Command[] {
  const toolset = { ...toolsetParameter(session), takes: "many" } as const;
  return [
    {
      syntax: [toolset, STATE],
      summary: "Switch toolsets on, off, or on demand",
      brief: "Switch an extension or a server",
      run: (invocation) => switchToolsets(session, invocation, invocation.args(toolset), invocation.arg(STATE)),
    },
    {
      syntax: ["all", STATE],
      flags: [SCRIPTS_FLAG, ON_FLAG],
      summary: "Switch every toolset",
      brief: "Switch all of them",
      run: (invocation) =>
        switchAll(session, invocation, invocation.arg(STATE), {
          scripts: invocation.has(SCRIPTS_FLAG),
          onlyOn: invocation.has(ON_FLAG),
        }),
    },
    {
      syntax: ["sync"],
      summary: "Bring back tools that another extension took away",
      run: (invocation) => sync(session, invocation),
    },
  ];
}

export function switchToolsets(
  session: Uses,
  call: NamedCall,
  words: readonly string[],
  state: ToolsetState,
): Promise<void> {
  const snapshot = session.store.getState();
  const named = [...new Set(words.flatMap((word) => findToolsets(snapshot.catalog, word)))];
  const plan =
    named.map((each) => refuseOnDemandCommand(each, state)).find(Boolean) ?? planToggle(snapshot, named, state);
  const receipt = session.commit(plan, { command: call.line });
  return replyWithEffect(call, receipt, describeToggle(receipt, named, state));
}

export function switchAll(
  session: Uses,
  call: NamedCall,
  state: ToolsetState,
  { scripts = false, onlyOn = false },
): Promise<void> {
  const before = session.store.getState();
  if (onlyOn && state !== "auto") throw new Refusal("--on goes with auto, and leaves off what is off.");
  const receipt = session.commit(onlyOn ? planDeclaredOnDemand(before) : planAll(before, state, scripts), {
    command: call.line,
    blanket: state,
  });
  const snapshot = receipt.after;
  const named = [...snapshot.catalog.toolsets.values()].filter(
    (toolset) =>
      canBe(toolset, state) &&
      !(onlyOn && decisionOf(before, toolset).state === "off") &&
      (scripts || !toolset.isScriptOnly) &&
      (state === "on" || !toolset.onlyStandsIn),
  );
  const [moved = "", ...caveats] = describeToggle(receipt, named, state);
  const isLeft = onlyOn || describeScriptOnly(snapshot, state) !== "";
  const unmoved =
    named.length === 0
      ? isLeft
        ? ""
        : NO_TOOLSETS
      : `Every ${isLeft ? "other " : ""}toolset is already ${STATE_WORDS[state]}.`;
  return replyWithEffect(call, receipt, [
    receipt.moved.length > 0 ? moved : unmoved,
    ...caveats,
    state === "on" ? "" : describeStandIns(snapshot),
    onlyOn ? "" : describeScriptOnly(snapshot, state),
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

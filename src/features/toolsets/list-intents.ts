import { describeCache } from "../../commands/effect.ts";
import { describeLosses, describeToggle } from "../../commands/receipt.ts";
import { toolsetFor } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import { findToolsets } from "../../policy/names.ts";
import { planToggle, refuseOnDemandCommand, refuseUnderFocus } from "../../policy/plans/toggle.ts";
import type { ToolChoice } from "../../policy/plans/tool-rule.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
import { decisionOf } from "../../policy/resolve.ts";
import { isBuiltIn } from "../../policy/tool.ts";
import type { ToolsetState } from "../../policy/toolset.ts";
import { Refusal } from "../../util/refusal.ts";
import type { Uses } from "./needs.ts";

/** The list panel's keys commit the same plans as the commands that they stand for. */
export function setToolset(session: Uses, id: string, state: ToolsetState): string {
  const before = session.refresh();
  const named = findToolsets(before.catalog, id);
  const plan = refuseOnDemandCommand(named[0], state) ?? planToggle(before, named, state);
  const receipt = session.commit(plan, { command: `/tbox +${id} ${state}` });

  return [...describeToggle(receipt, named, state), describeCache(receipt)].filter(Boolean).join("\n");
}

export function toggleTool(session: Uses, name: string): string {
  const before = session.refresh();
  const mask = before.masked.get(name);
  if (mask === "toolset") {
    const owner = toolsetFor(before.catalog, name)?.id;
    const cause = owner
      ? `Its toolset, ${owner}, is off. Switch that on`
      : "Every server with resources is off. Switch one on";
    throw refuseUnderFocus(before) ?? new Refusal(`${cause} first.`);
  }
  const owner = before.catalog.ownerOf.get(name);
  const tool = before.catalog.tools.get(name);
  const isAsleep = tool !== undefined && isBuiltIn(tool) && toolState(before, name) === "dormant";
  if (mask !== "rule" && !isAsleep) return setTool(session, name, "off");
  // On screen, on means declared.
  return setTool(session, name, owner && decisionOf(before, owner).state === "auto" ? "always" : "on");
}

/** `name` may also be that of an adapter's server. */
export function setTool(session: Uses, name: string, choice: ToolChoice): string {
  const word = choice === "always" ? "on" : choice;
  const command = `/tbox tool ${name} ${word}${choice === "always" ? " --always" : ""}`;
  const receipt = session.commit(planToolRules(session.refresh(), [name], choice), { command });
  const deed = `${word === "auto" ? "Now on demand" : `Turned ${word}`}: ${name}`;
  return [deed, describeLosses(receipt.before, receipt.after), describeCache(receipt)].filter(Boolean).join("\n");
}

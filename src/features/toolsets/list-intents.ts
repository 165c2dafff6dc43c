import { describeCache } from "../../commands/effect.ts";
import { describeToggle } from "../../commands/receipt.ts";
import { toolsetFor } from "../../policy/catalog.ts";
import { findToolsets } from "../../policy/names.ts";
import { planToggle, refuseOnDemandCommand, refuseUnderFocus } from "../../policy/plans/toggle.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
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
  const word = mask === "rule" ? "on" : "off";
  const plan = planToolRules(before, [name], word === "on");
  const receipt = session.commit(plan, { command: `/tbox tool ${name} ${word}` });
  return `Turned ${word}: ${name}\n${describeCache(receipt)}`.trim();
}

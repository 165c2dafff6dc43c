import { describeCache, describeToggle } from "../../commands/receipt.ts";
import type { Host } from "../../pi/host.ts";
import { findToolsets } from "../../policy/names.ts";
import { planToggle, refuseOnDemandCommand, refuseUnderFocus } from "../../policy/plans/toggle.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
import type { ToolsetState } from "../../policy/toolset.ts";
import { Refusal } from "../../util/refusal.ts";

/** The list panel's keys commit the same plans as the commands that they stand for. */
export function setToolset(host: Host, id: string, state: ToolsetState): string {
  const before = host.refresh();
  const named = findToolsets(before.catalog, id);
  const plan = refuseOnDemandCommand(named[0], state) ?? planToggle(before, named, state);
  const receipt = host.commit(plan, { command: `/tbox +${id} ${state}` });
  const after = host.store.getState();
  return [...describeToggle(after, receipt, named, state), describeCache(after, receipt)].filter(Boolean).join("\n");
}

export function toggleTool(host: Host, name: string): string {
  const before = host.refresh();
  const mask = before.masked.get(name);
  if (mask === "toolset") {
    const owner = before.catalog.ownerOf.get(name)?.id;
    throw refuseUnderFocus(before) ?? new Refusal(`Its toolset, ${owner}, is off. Switch that on first.`);
  }
  const word = mask === "rule" ? "on" : "off";
  const receipt = host.commit(planToolRules(before, [name], word === "on"), { command: `/tbox tool ${name} ${word}` });
  return `Turned ${word}: ${name}\n${describeCache(host.store.getState(), receipt)}`.trim();
}

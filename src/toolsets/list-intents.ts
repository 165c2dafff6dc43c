import { findToolsets } from "../core/names.ts";
import { Refusal } from "../core/refusal.ts";
import type { ToolsetState } from "../core/toolset.ts";
import type { Host } from "../host/host.ts";
import { planToggle, refuseOnDemandCommand, refuseUnderFocus } from "./plans/toggle.ts";
import { planToolRules } from "./plans/tool-rule.ts";
import { describeCache, describeToggle } from "./receipt.ts";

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

import { describeCache } from "../../commands/effect.ts";
import { describeLosses, describeToggle } from "../../commands/receipt.ts";
import { serverNamedBy } from "../../policy/adapter-servers.ts";
import { toolsetFor } from "../../policy/catalog.ts";
import { findToolsets, withShortNames } from "../../policy/names.ts";
import { planToggle, refuseOnDemandCommand, refuseUnderFocus } from "../../policy/plans/toggle.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
import { decisionOf } from "../../policy/resolve.ts";
import type { ToolsetState } from "../../policy/toolset.ts";
import { describeExceptions } from "../../store/read-only.ts";
import { Refusal } from "../../util/refusal.ts";
import type { Needs } from "../feature.ts";

type Uses = Needs<"refresh" | "commit">;

/** The screen's keys commit the same plans as the commands that they stand for. */
export function setToolset(session: Uses, id: string, state: ToolsetState): string {
  const before = session.refresh();
  const named = findToolsets(before.catalog, id);
  const plan = refuseOnDemandCommand(named[0], state) ?? planToggle(before, named, state);
  const receipt = session.commit(plan, { command: `/tbox +${id} ${state}` });
  return withShortNames(
    before.catalog,
    [...describeToggle(receipt, named, state), describeExceptions(before, receipt.after), describeCache(receipt)]
      .filter(Boolean)
      .join("\n"),
  );
}

/** `name` may also be that of an adapter's server. */
export function setTool(session: Uses, name: string, state: ToolsetState): string {
  const before = session.refresh();
  const { catalog, masked, onDemand } = before;
  const isServer = serverNamedBy(name) !== undefined;
  const owner = toolsetFor(catalog, isServer ? (catalog.adapter?.sample.name ?? "") : name);
  if (masked.get(name) === "toolset" || (isServer && owner && decisionOf(before, owner).state === "off")) {
    const cause = owner
      ? `Its toolset, ${owner.id}, is off. Switch that on`
      : "Every server with resources is off. Switch one on";
    throw refuseUnderFocus(before) ?? new Refusal(withShortNames(catalog, `${cause} first.`));
  }
  // On screen, on means declared.
  const isAlways = state === "on" && (owner ? decisionOf(before, owner).state === "auto" : onDemand.has(name));
  const plan = planToolRules(before, [name], isAlways ? "always" : state);
  const receipt = session.commit(plan, { command: `/tbox tool ${name} ${state}${isAlways ? " --always" : ""}` });
  const deed = `${state === "auto" ? "Now on demand" : `Turned ${state}`}: ${name}`;
  const consequences = [describeLosses, describeExceptions].map((describe) => describe(receipt.before, receipt.after));
  return [deed, ...consequences, describeCache(receipt)].filter(Boolean).join("\n");
}

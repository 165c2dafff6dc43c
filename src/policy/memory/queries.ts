import type { Catalog } from "../catalog.ts";
import { registeredTool } from "../catalog.ts";
import { isOff, isWaiting } from "../concealed.ts";
import type { ENTRY, EntryData } from "../entries.ts";
import type { Hold } from "../ledger.ts";
import type { Plan } from "../plan.ts";
import type { Policy } from "../resolve.ts";
import { ANCHOR_TOOL, isBuiltIn, isDeclarable, isMcpResourceTool, TOOLBOX_TOOL } from "../tool.ts";
import type { ToolMemory } from "./states.ts";

/** How what we hold differs from what the branch records. */
export type HoldChanges = EntryData<typeof ENTRY.held>;

/** Whether an active tool may stay: one that is off does for as long as its owner may still put it to sleep. */
export function mayStay({ held, isStarting }: ToolMemory, policy: Policy, name: string): boolean {
  if (!isOff(policy, name)) return true;
  const { catalog, ledger } = policy;
  return isStarting && catalog.ownerOf.get(name)?.mayBeDormant === true && !held.has(name) && !ledger.held.has(name);
}

/** The inactive tools that the policy wants back. On is not forced, so drift counts only if asked for. */
export function toWake(memory: ToolMemory, policy: Policy, active: Set<string>, repair: Plan["repair"]): string[] {
  const { expected, held } = memory;
  const { catalog } = policy;
  // Putting a toolset on demand asks for less of it, and so undoes no other extension's guard.
  const membersOf = (id: string): string[] =>
    catalog.toolsets.get(id)?.tools.filter((name) => !held.has(name) && !isWaiting(policy, name)) ?? [];
  const asked = repair === "all" ? [...expected] : (repair ?? []).flatMap(membersOf);
  const isOurs = (name: string): boolean =>
    catalog.ownerOf.has(name) || policy.onDemand.has(name) || name === TOOLBOX_TOOL;
  const isDue = (name: string): boolean => !isOff(policy, name) && !active.has(name);
  const repaired = asked.filter(
    (name) => !held.has(name) && isDue(name) && expected.has(name) && isOurs(name) && isDeclarableHere(policy, name),
  );
  // A tool of ours stays in the catalog while it is hidden, and Pi will not activate it then.
  const canWake = (name: string): boolean => (registeredTool(catalog, name)?.exposure ?? "hidden") !== "hidden";
  return [...held, ...new Set(repaired)].filter((name) => isDue(name) && canWake(name));
}

export function unrecorded(memory: ToolMemory, policy: Policy, active: ReadonlySet<string>): HoldChanges {
  const { expected, held } = memory;
  const { catalog, ledger } = policy;
  const isAutomatic = (name: string): boolean => catalog.ownerOf.has(name) && !catalog.ownerOf.get(name)?.isAuthored;
  const isMissing = (name: string): boolean =>
    !active.has(name) &&
    !isOff(policy, name) &&
    expected.has(name) &&
    isAutomatic(name) &&
    isDeclarableHere(policy, name);
  const news = (hold: Hold, names: Iterable<string>, is: (name: string) => boolean): string[] =>
    [...names].filter((name) => is(name) && ledger.held.get(name) !== hold);
  const removed = news("parked", held, (name) => isAutomatic(name) || isPis(catalog, name));
  return {
    removed,
    ...builtInField(catalog, removed),
    dormant: unrecordedDormant(memory, policy),
    missing: news("missing", expected, isMissing),
    released: [...ledger.held.keys()].filter(
      (name) => catalog.tools.has(name) && !isOff(policy, name) && !isMissing(name),
    ),
  };
}

export function unrecordedDormant({ expected }: ToolMemory, policy: Policy): string[] {
  const { catalog, ledger, masked } = policy;
  const asleep = [...masked.keys()].filter((name) => !expected.has(name) && isOff(policy, name));
  return asleep.filter((name) => catalog.ownerOf.get(name)?.mayBeDormant && ledger.held.get(name) !== "dormant");
}

/** For a record of removed tools. Without it, a built-in's name reads as an extension's tool in its place. */
export function builtInField(catalog: Catalog, removed: readonly string[]): { builtIn?: string[] } {
  const builtIn = removed.filter((name) => isPis(catalog, name));
  return builtIn.length > 0 ? { builtIn } : {};
}

function isPis({ tools }: Catalog, name: string): boolean {
  const tool = tools.get(name);
  return tool !== undefined && isBuiltIn(tool) && !isMcpResourceTool(tool);
}

export function hasAnchor({ catalog }: Policy): boolean {
  return catalog.internalTools.has(ANCHOR_TOOL);
}

export function isDeclarableHere({ catalog }: Policy, name: string): boolean {
  const tool = registeredTool(catalog, name);
  return tool !== undefined && isDeclarable(tool);
}

import { Refusal } from "../../util/refusal.ts";
import { choiceEntry, ENTRY, type Entry, ownEntry } from "../entries.ts";
import type { Plan } from "../plan.ts";
import { findCycle, withDependents, withRequirements } from "../requires.ts";
import { decisionOf, type Policy } from "../resolve.ts";
import { canBe, type Toolset, type ToolsetState } from "../toolset.ts";

export type Targets = ReadonlyMap<Toolset, ToolsetState>;

/** Sets toolsets to a state. `on` and `auto` pull in requirements, and `off` pushes out dependents. */
export function planToggle(policy: Policy, named: readonly Toolset[], state: ToolsetState): Plan | Refusal {
  const { known } = policy.catalog;
  const ids = new Set(named.filter((toolset) => canBe(toolset, state)).map(({ id }) => id));
  const reached = state === "off" ? withDependents(known, ids) : withRequirements(known, ids);
  const refusal = refuseUnderFocus(policy) ?? refuseCycle(policy, reached);
  if (refusal) return refusal;

  const targets = new Map<Toolset, ToolsetState>();
  const repair: string[] = [];
  for (const toolset of known.values()) {
    if (!reached.has(toolset.id)) continue;
    const { chosen } = decisionOf(policy, toolset);
    // A requirement is raised only from off: on and on demand both satisfy it.
    if (chosen !== state && (ids.has(toolset.id) || state === "off" || chosen === "off")) targets.set(toolset, state);
    else if (chosen === "on") repair.push(toolset.id);
  }
  return { entries: choiceEntries(targets), repair };
}

/** `all` also covers declared toolsets whose tools are yet to be registered. */
export function planAll(policy: Policy, state: ToolsetState): Plan | Refusal {
  return planToggle(policy, [...policy.catalog.known.values()], state);
}

/** Everything off but the unit and its requirements, as plain choices. */
export function planSolo(policy: Policy, unit: readonly Toolset[]): Plan | Refusal {
  const { known } = policy.catalog;
  const refusal = refuseUnderFocus(policy) ?? refuseCycle(policy, new Set(known.keys()));
  if (refusal) return refusal;
  const ids = unit.map(({ id }) => id);
  const kept = withRequirements(known, ids);
  const wanted = [...known.values()].map((toolset) => [toolset, kept.has(toolset.id) ? "on" : "off"] as const);
  const targets = new Map(wanted.filter(([toolset, state]) => decisionOf(policy, toolset).chosen !== state));
  return { entries: choiceEntries(targets), repair: [...kept] };
}

/** On demand is `{ enabled: true }` and then our marker, so the protocol needs no third state. */
export function choiceEntries(targets: Targets): Entry[] {
  const keys = [...targets].flatMap(([{ persistKey }, state]) => (state === "auto" ? persistKey : []));
  return [
    ...[...targets].map(([{ persistKey }, state]) => choiceEntry(persistKey, state !== "off")),
    ...(keys.length > 0 ? [ownEntry(ENTRY.onDemand, { keys })] : []),
  ];
}

export function refuseUnderFocus({ ledger }: Policy): Refusal | undefined {
  if (!ledger.focus) return undefined;
  return new Refusal(
    `Focus is on${ledger.focusLabel ? ` (${ledger.focusLabel})` : ""}, so toggles are refused. Leave it with ` +
      "/tbox focus off (back to your defaults), /tbox focus release (keep these tools) or /tbox defaults restore.",
  );
}

/** A cycle among toolsets that are gone, which the registry never forgets, is nobody's problem. */
export function refuseCycle({ catalog }: Policy, ids: ReadonlySet<string>): Refusal | undefined {
  const cycle = findCycle(catalog.toolsets, ids);
  if (!cycle) return undefined;
  return new Refusal(
    `These toolsets require each other in a cycle: ${cycle.join(" → ")}. Nothing was changed. ` +
      "Their extension has to break it; until then /tbox tool <name> off switches their tools.",
  );
}

export function refuseOnDemandCommand(toolset: Toolset, state: ToolsetState): Refusal | undefined {
  if (canBe(toolset, state)) return undefined;
  return new Refusal(`${toolset.id} is a command tool, which is never declared and needs no borrowing. Use on or off.`);
}

import { Refusal } from "../../util/refusal.ts";
import { choiceEntry, ENTRY, type Entry, ownEntry } from "../entries.ts";
import type { Choice } from "../ledger.ts";
import type { Plan } from "../plan.ts";
import { findCycle, withDependents, withRequirements } from "../requires.ts";
import { decisionOf, type Policy } from "../resolve.ts";
import { canBe, hasBuiltInsOn, type Toolset, type ToolsetState } from "../toolset.ts";

export type Targets = ReadonlyMap<Toolset, Choice>;

/** Sets toolsets to a state. `on` and `auto` pull in requirements, and `off` pushes out dependents. */
export function planToggle(
  policy: Policy,
  named: readonly Toolset[],
  state: ToolsetState,
  inBulk = false,
): Plan | Refusal {
  const { known } = policy.catalog;
  const ids = new Set(named.filter((toolset) => canBe(toolset, state)).map(({ id }) => id));
  const reached = state === "off" ? withDependents(known, ids) : withRequirements(known, ids);
  const refusal = refuseUnderFocus(policy) ?? refuseCycle(policy, reached);
  if (refusal) return refusal;

  const wanted = new Map<Toolset, ToolsetState>();
  for (const toolset of known.values().filter(({ id }) => reached.has(id))) {
    const { chosen } = decisionOf(policy, toolset);
    // A requirement is raised only from off: on and on demand both satisfy it.
    const next = ids.has(toolset.id) || state === "off" || chosen === "off" ? state : chosen;
    wanted.set(toolset, next === "auto" && toolset.isScriptOnly ? "on" : next);
  }
  const repair = [...wanted].flatMap(([toolset, to]) =>
    to === "on" && decisionOf(policy, toolset).chosen === to ? toolset.id : [],
  );
  return { entries: entriesFor(policy, wanted, inBulk), repair };
}

/** `all` also covers declared toolsets whose tools are yet to be registered. */
export function planAll(policy: Policy, state: ToolsetState, scripts = false): Plan | Refusal {
  return planToggle(
    policy,
    [...policy.catalog.known.values()].filter(({ isScriptOnly }) => scripts || !isScriptOnly),
    state,
    true,
  );
}

/** As `all auto`, but what is off stays off. */
export function planDeclaredOnDemand(policy: Policy): Plan | Refusal {
  const on = [...policy.catalog.toolsets.values()].filter(
    (toolset) => decisionOf(policy, toolset).state === "on" && !toolset.isScriptOnly,
  );
  return planToggle(policy, on, "auto", true);
}

/** Everything off but the unit and its requirements, as plain choices. */
export function planSolo(policy: Policy, unit: readonly Toolset[], scripts = false): Plan | Refusal {
  const { known } = policy.catalog;
  const refusal = refuseUnderFocus(policy) ?? refuseCycle(policy, new Set(known.keys()));
  if (refusal) return refusal;
  const ids = unit.map(({ id }) => id);
  const kept = withRequirements(known, ids);
  const covered = known.values().filter(({ id, isScriptOnly }) => scripts || !isScriptOnly || kept.has(id));
  const wanted = new Map(covered.map((toolset) => [toolset, kept.has(toolset.id) ? "on" : "off"] as const));
  return { entries: entriesFor(policy, wanted, true), repair: [...kept] };
}

/** A choice that agrees with a pin is recorded too, as the pin may go. Only the packaged on needs no entry. */
function entriesFor(policy: Policy, wanted: ReadonlyMap<Toolset, ToolsetState>, inBulk: boolean): Entry[] {
  const targets = new Map<Toolset, Choice>();
  const stayOnDemand = new Set<string>();
  for (const [toolset, state] of wanted) {
    const decision = decisionOf(policy, toolset);
    const spares = inBulk && state !== "on";
    if (spares && toolset.onlyStandsIn) continue;
    const keepBuiltIns = spares && hasBuiltInsOn(toolset, decision);
    const isSame = decision.chosen === state && (decision.keepBuiltIns ?? false) === keepBuiltIns;
    if (isSame && (decision.tier === "session" || (decision.tier === "default" && state === "on"))) continue;
    targets.set(toolset, { state, keepBuiltIns });
    if (state === "auto" && decision.chosen === state) stayOnDemand.add(toolset.persistKey);
  }
  // Any toggle ends its toolset's loans, and these have no reason to end.
  const granted = [...policy.ledger.loans.values()].flatMap(({ idle, ...grant }) =>
    stayOnDemand.has(grant.key) ? grant : [],
  );
  return [...choiceEntries(targets), ...(granted.length > 0 ? [ownEntry(ENTRY.loans, { granted })] : [])];
}

/** On demand is `{ enabled: true }` and then our marker, so the protocol needs no third state. */
export function choiceEntries(targets: Targets): Entry[] {
  const keys = [...targets].flatMap(([{ persistKey }, { state }]) => (state === "auto" ? persistKey : []));
  return [
    ...[...targets].map(([{ persistKey }, { state, keepBuiltIns }]) =>
      choiceEntry(persistKey, state !== "off", keepBuiltIns),
    ),
    ...(keys.length > 0 ? [ownEntry(ENTRY.onDemand, { keys })] : []),
  ];
}

export function refuseUnderFocus({ ledger }: Policy, subject = "toggles are"): Refusal | undefined {
  if (!ledger.focus) return undefined;
  return new Refusal(
    `Focus is on${ledger.focusLabel ? ` (${ledger.focusLabel})` : ""}, so ${subject} refused. Leave it with ` +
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

import type { Entry } from "../../policy/entries.ts";
import { type Plan, policyAfter } from "../../policy/plan.ts";
import { planSkillRules } from "../../policy/plans/skill-rule.ts";
import { planToggle } from "../../policy/plans/toggle.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
import { skillNamedBy } from "../../policy/skills.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { totalChars } from "../../store/summaries.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed } from "../../util/text.ts";
import type { Suggestion } from "./advice.ts";
import { onDemandChars } from "./savings.ts";
import type { Usage } from "./usage.ts";

const CUTS = ["auto", "off"] as const;
export type Cut = (typeof CUTS)[number];

/** What the user has ticked, by `keyOf`. */
export type Ticks = ReadonlyMap<string, Cut>;

export type Ticked = Suggestion & { readonly cut: Cut };

/** A toolset and a tool may have the same name. */
export function keyOf({ kind, id }: Pick<Suggestion, "kind" | "id">): string {
  return `${kind} ${id}`;
}

/** Ticks or clears one suggestion, and moves the others that `requires` ties to it, so that the ticks show it all. */
export function withTick(ticks: Ticks, all: readonly Suggestion[], target: Suggestion, cut: Cut | undefined): Ticks {
  const dependents = target.takesAlong.map((id) => keyOf({ kind: "toolset", id }));
  const requirements = all
    .filter((other) => target.kind === "toolset" && other.takesAlong.includes(target.id))
    .map(keyOf)
    .filter((key) => ticks.get(key) === "off");
  const next = new Map(ticks);
  for (const key of [keyOf(target), ...(cut === "off" ? dependents : requirements)]) {
    if (cut) next.set(key, cut);
    else next.delete(key);
  }
  return next;
}

export function tickedIn(suggestions: readonly Suggestion[], ticks: Ticks): Ticked[] {
  return suggestions.flatMap((suggestion) => {
    const cut = ticks.get(keyOf(suggestion));
    return cut ? { ...suggestion, cut } : [];
  });
}

export function savingOf(snapshot: Snapshot, ticked: readonly Ticked[]): number {
  const onDemand = ticked.flatMap(({ id, cut }) => (cut === "auto" ? id : []));
  return totalChars(ticked) - onDemandChars(snapshot, onDemand);
}

/** The names of the skills that are ticked for that cut. */
export function tickedSkills(ticked: readonly Ticked[], cut: Cut): string[] {
  return ticked.flatMap((each) => (each.kind === "skill" && each.cut === cut && skillNamedBy(each.id)) || []);
}

/** All the cuts as one plan, which never takes away a tool that was called. */
export function planCuts(snapshot: Snapshot, usage: Usage, ticked: readonly Ticked[]): Plan | Refusal {
  const idsOf = (kind: Suggestion["kind"], cut: Cut): string[] =>
    ticked.filter((each) => each.kind === kind && each.cut === cut).map(({ id }) => id);
  const toggled = (cut: Cut): Plan | Refusal => {
    const named = idsOf("toolset", cut).flatMap((id) => snapshot.catalog.toolsets.get(id) ?? []);
    return planToggle(snapshot, named, cut);
  };
  const tools = idsOf("tool", "off");
  const plans = [
    ...CUTS.flatMap((cut) => (idsOf("toolset", cut).length > 0 ? toggled(cut) : [])),
    ...(tools.length > 0 ? [planToolRules(snapshot, tools, "off")] : []),
    ...CUTS.flatMap((cut) =>
      tickedSkills(ticked, cut).length > 0 ? planSkillRules(snapshot, tickedSkills(ticked, cut), cut) : [],
    ),
  ];
  const entries: Entry[] = [];
  for (const plan of plans) {
    if (plan instanceof Refusal) return plan;
    entries.push(...plan.entries);
  }

  const { masked } = policyAfter(snapshot, entries);
  const lost = [...usage.calls.keys()].filter(
    (name) => snapshot.catalog.tools.has(name) && masked.has(name) && !snapshot.masked.has(name),
  );
  if (lost.length === 0) return { entries };
  return new Refusal(`That would also take away ${listed(lost)}, which is in use. Nothing was changed: tick less.`);
}

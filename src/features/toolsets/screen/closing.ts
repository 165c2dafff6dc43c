import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { startingEntries } from "../../../config/starting-profile.ts";
import { policyAfter } from "../../../policy/plan.ts";
import { planRestore } from "../../../policy/plans/focus.ts";
import { chosenState } from "../../../policy/resolve.ts";
import { effectOf } from "../../../store/cache.ts";
import { changesBetween, describeChanges } from "../../../store/changes.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { grouped } from "../../../util/text.ts";
import type { Switch } from "../../feature.ts";
import type { ResultChanges } from "./result-changes.ts";

/** One line on what a visit to the screen changed, what that saves, and whether it lasts. Blank if nothing changed. */
export function describeVisit(
  before: Snapshot,
  after: Snapshot,
  { model }: Pick<ExtensionContext, "model">,
  registered: readonly Switch[],
  results: ResultChanges,
): string {
  if (before === after) return "";
  const profile = after.ledger.profile?.name;
  const states = [
    profile === before.ledger.profile?.name ? "" : `Profile ${profile ?? "off"}`,
    describeChanges(changesBetween(before, after), "; ", 3),
  ].filter(Boolean);
  const switches = registered.flatMap(({ label, state }) =>
    state(after) === state(before) ? [] : `${label} ${state(after)}`,
  );
  const isKept =
    JSON.stringify([before.options.global.profile, before.options.global.profiles]) !==
    JSON.stringify([after.options.global.profile, after.options.global.profiles]);
  const deeds = [...states, ...switches, ...results.deeds];
  if (deeds.length === 0 && !isKept) return "";
  const fresh = policyAfter(after, planRestore(after, startingEntries(after.options, model)).entries);
  const lasts =
    after.catalog.tools.keys().every((name) => chosenState(fresh, name) === chosenState(after, name)) &&
    after.skills.every(({ state }, at) => fresh.skills[at]?.state === state);
  if (deeds.length === 0)
    return `New sessions start ${lasts ? "with the present states" : `in the profile ${after.options.global.profile}`}.`;

  const savedTokens = effectOf(before, after).savedTokens + results.savedTokens;
  const size =
    savedTokens === 0 ? "" : `${savedTokens > 0 ? "saves" : "adds"} ${grouped(Math.abs(savedTokens))} tokens a request`;
  const term =
    lasts || states.length === 0
      ? "kept for new sessions"
      : `${switches.length > 0 ? "the tools " : ""}for this session only`;
  return `${[deeds.join("; "), size, states.length + switches.length > 0 && term].filter(Boolean).join(" · ")}.`;
}

import type { Entry } from "../../policy/entries.ts";
import { choiceEntry, ENTRY, enterFocusEntries, leaveFocusEntries, ownEntry, tombstone } from "../../policy/entries.ts";
import { type Choices, extendLedger, type Ledger } from "../../policy/ledger.ts";
import type { Plan } from "../../policy/plan.ts";
import type { IsOurs } from "./steps.ts";
import { choiceText, focusText, layersOf, layerText, rulesText } from "./steps.ts";

/** Gets from one ledger to another with ordinary entries, so that whatever reads a session needs to know of no undo. */
export function planReturn(now: Ledger, then: Ledger, isOurs: IsOurs): Plan {
  const [have, want] = [layersOf(now), layersOf(then)];
  const below = (layers: readonly Choices[]): string =>
    JSON.stringify([
      layers.slice(0, -1).map((layer) => layerText(layer, isOurs)),
      layers.at(-1)?.profile?.name,
      layers.at(-1)?.profile?.cause,
    ]);
  const entries: Entry[] = [];
  if (below(have) === below(want)) entries.push(...between(now, then, isOurs));
  else {
    // A change of profile may carry the skills' rules along, so each layer starts from what the entries so far leave.
    const soFar = (): Ledger =>
      extendLedger(
        now,
        entries.map((entry) => ({ type: "custom", ...entry })),
      );
    if (now.profile) entries.push(ownEntry(ENTRY.profile, { cause: "user" }));
    for (const layer of want) {
      const { profile } = layer;
      if (profile)
        entries.push(
          ownEntry(ENTRY.profile, { name: profile.name, definition: profile.definition, cause: profile.cause }),
        );
      entries.push(...between(soFar(), layer, isOurs));
    }
  }
  if (focusText(now) !== focusText(then)) {
    const { focus, focusLabel = "" } = then;
    entries.push(...(focus ? enterFocusEntries(focusLabel, focus.allowlist, focus.scripts) : leaveFocusEntries()));
  }
  return { entries };
}

function between(now: Choices, then: Choices, isOurs: IsOurs): Entry[] {
  const keys = [...new Set([...now.choices.keys(), ...then.choices.keys()])].filter(
    (key) => isOurs(key) && choiceText(now.choices.get(key)) !== choiceText(then.choices.get(key)),
  );
  const choices = keys.map((key) => {
    const choice = then.choices.get(key);
    return choice ? choiceEntry(key, choice.state !== "off", choice.keepBuiltIns) : tombstone(key);
  });
  const onDemand = keys.filter((key) => then.choices.get(key)?.state === "auto");
  const rules = then.rules.map(({ at: _at, ...rule }) => rule);
  return [
    ...choices,
    ...(onDemand.length > 0 ? [ownEntry(ENTRY.onDemand, { keys: onDemand })] : []),
    ...(rulesText(now.rules) === rulesText(then.rules) ? [] : [ownEntry(ENTRY.toolRules, { reset: true, rules })]),
  ];
}

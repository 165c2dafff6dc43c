import type { Choice, Ledger } from "./ledger.ts";
import type { Pins } from "./pins.ts";
import { KEY_PREFIX, type Toolset } from "./toolset.ts";
import { namedBy, withAnyVersion } from "./toolset-ids.ts";

export type Tier = "focus" | "session" | "project" | "global" | "default";

export interface Verdict extends Choice {
  readonly tier: Tier;
}

/** For a toolset, every tier that has a say, strongest first. The first decides. */
export function verdictReader(ledger: Ledger, pins: Pins): (toolset: Toolset) => [Verdict, ...Verdict[]] {
  const { focus } = ledger;
  const inFocus = namedBy(focus?.allowlist ?? []);
  const tiers: [Tier, (toolset: Toolset) => Choice | undefined][] = [
    ["session", choiceReader(ledger.choices)],
    ["project", choiceReader(pins.project.choices)],
    ["global", choiceReader(pins.global.choices)],
  ];
  return (toolset) => {
    const verdicts: [Verdict, ...Verdict[]] = [{ tier: "default", state: toolset.defaultEnabled ? "on" : "off" }];
    for (const [tier, read] of tiers.toReversed()) {
      const choice = read(toolset);
      if (choice) verdicts.unshift({ ...choice, tier });
    }
    if (!focus) return verdicts;
    const keeps = !inFocus(toolset) && hasBuiltInsOn(toolset, verdicts[0]);
    if (keeps && toolset.onlyStandsIn) return verdicts;
    const state = inFocus(toolset) ? "on" : "off";
    return [{ tier: "focus", state, at: focus.at, ...(keeps && { keepBuiltIns: true }) }, ...verdicts];
  };
}

export function hasBuiltInsOn({ standIns }: Toolset, { state, keepBuiltIns = false }: Choice): boolean {
  return standIns.length > 0 && (state === "on" || keepBuiltIns);
}

/** Within a tier a toolset's own key beats the one that pi-tbox stored for it. */
function choiceReader(choices: ReadonlyMap<string, Choice>): (toolset: Toolset) => Choice | undefined {
  const legacy = new Map([...choices].map(([key, choice]) => [withAnyVersion(key), choice]));
  return ({ persistKey, legacyId }) =>
    choices.get(persistKey) ?? (legacyId === undefined ? undefined : legacy.get(KEY_PREFIX + legacyId));
}

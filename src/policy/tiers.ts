// The tiers that have a say in a toolset's state, from focus down to the packaged default.
import type { Catalog } from "./catalog.ts";
import type { Choice, Ledger } from "./ledger.ts";
import type { Pins } from "./pins.ts";
import { profileReader } from "./profile.ts";
import { hasBuiltInsOn, KEY_PREFIX, type Toolset } from "./toolset.ts";
import { namedBy, withAnyVersion } from "./toolset-ids.ts";

export type Tier = "focus" | "session" | "profile" | "project" | "global" | "default";

export interface Verdict extends Choice {
  readonly tier: Tier;
  /** The verdict comes from a profile's "*". */
  readonly isBlanket?: true;
}

/** Every tier that has a say, strongest first. The first decides. */
export type Verdicts = [Verdict, ...Verdict[]];

export function packagedVerdict({ defaultEnabled }: Toolset): Verdict {
  return { tier: "default", state: defaultEnabled ? "on" : "off" };
}

export function verdictReader(input: { catalog: Catalog; ledger: Ledger; pins: Pins }): (toolset: Toolset) => Verdicts {
  const { catalog, ledger, pins } = input;
  const { focus, profile } = ledger;
  const ofProfile = profile && profileReader(catalog, profile.definition);
  const inFocus = namedBy(focus?.allowlist ?? []);
  const weakestFirst: [Tier, (toolset: Toolset, below: Verdict) => Choice | undefined][] = [
    ["global", choiceReader(pins.global.choices)],
    ["project", choiceReader(pins.project.choices)],
    ["profile", (toolset, below) => ofProfile?.(toolset, below, below.tier !== "default")],
    ["session", choiceReader(ledger.choices)],
  ];
  return (toolset) => {
    const verdicts: Verdicts = [packagedVerdict(toolset)];
    for (const [tier, read] of weakestFirst) {
      const choice = read(toolset, verdicts[0]);
      if (choice) verdicts.unshift({ ...choice, tier });
    }
    if (!focus || (toolset.isScriptOnly && !focus.scripts && !inFocus(toolset))) return verdicts;
    const keeps = !inFocus(toolset) && hasBuiltInsOn(toolset, verdicts[0]);
    if (keeps && toolset.onlyStandsIn) return verdicts;
    const state = inFocus(toolset) ? "on" : "off";
    return [{ tier: "focus", state, at: focus.at, ...(keeps && { keepBuiltIns: true }) }, ...verdicts];
  };
}

/** Within a tier a toolset's own key beats the one that pi-tbox stored for it. */
function choiceReader(choices: ReadonlyMap<string, Choice>): (toolset: Toolset) => Choice | undefined {
  let legacy: ReadonlyMap<string, Choice> | undefined;
  return ({ persistKey, legacyId }) => {
    if (choices.has(persistKey) || legacyId === undefined) return choices.get(persistKey);
    legacy ??= new Map([...choices].map(([key, choice]) => [withAnyVersion(key), choice]));
    return legacy.get(KEY_PREFIX + legacyId);
  };
}

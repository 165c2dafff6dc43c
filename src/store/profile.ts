import type { Policy } from "../policy/resolve.ts";
import { chosenState, resolve } from "../policy/resolve.ts";

/** `--json` prints this, so its fields are a promise. */
export interface ProfileStatus {
  readonly name: string;
  /** Whether toggles on top of it give any toolset, tool or skill another state. */
  readonly modified: boolean;
}

export function selectProfile(policy: Policy): ProfileStatus | null {
  const { profile, choices, rules } = policy.ledger;
  if (!profile) return null;
  if (choices.size + rules.length === 0) return { name: profile.name, modified: false };
  const plain = resolve({ ...policy, ledger: { ...policy.ledger, choices: new Map(), rules: [] } });
  const movesToolset = policy.decisions.entries().some(([id, { state }]) => plain.decisions.get(id)?.state !== state);
  const movesTool = policy.catalog.tools.keys().some((name) => chosenState(plain, name) !== chosenState(policy, name));
  // A profile with no `skills` has no say in them.
  const movesSkill =
    profile.definition.skills !== undefined && policy.skills.some(({ state }, at) => plain.skills[at]?.state !== state);
  return { name: profile.name, modified: movesToolset || movesTool || movesSkill };
}

import type { Drift } from "../../policy/drift.ts";
import type { Groups } from "../../policy/groups.ts";
import { skillMatcher } from "../../policy/plans/skill-rule.ts";
import { toolsMatching } from "../../policy/plans/tool-rule.ts";
import { skillNamedBy } from "../../policy/skills.ts";
import type { TieredRule } from "../../policy/tool-rules.ts";
import { type GroupSummary, summarizeGroup } from "../../store/groups.ts";
import { type LoanSummary, selectLoans } from "../../store/loans.ts";
import type { ProfileStatus } from "../../store/profile.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { type Costs, selectCosts } from "./costs.ts";
import { type Listing, selectListing } from "./listing.ts";
import { selectSlot } from "./slot.ts";

/** The groups file as it was read: its groups, or why it could not be. */
export type StoredGroups =
  { readonly groups: Groups; readonly problems?: readonly string[] } | { readonly problem: string };

// `status --json` prints these, so their fields are a promise.

export type GroupStatus = Omit<GroupSummary, "toolsets"> & { readonly toolsets: readonly string[] };

export interface Status
  extends Omit<Costs, "toolsets">,
    Pick<Listing, "toolsets" | "builtIn" | "piManaged" | "skills"> {
  readonly focus: { readonly unit: string; readonly tools: number; readonly allowlist: readonly string[] } | null;
  readonly profile: ProfileStatus | null;
  /** `null` when the file cannot be read. A warning then says why. */
  readonly groups: readonly GroupStatus[] | null;
  /** In order: the last that matches a tool decides. */
  readonly toolRules: readonly (TieredRule & { readonly matches: number })[];
  readonly loans: readonly Pick<LoanSummary, "tool" | "reason" | "pinned" | "promptsLeft">[];
  readonly drift: readonly Drift[];
}

export function selectStatus(snapshot: Snapshot, stored: StoredGroups): Status {
  const { catalog, ledger, rules } = snapshot;
  const { toolsets, builtIn, piManaged, skills, drift } = selectListing(snapshot, undefined);
  const { toolsets: _ranked, warnings, ...costs } = selectCosts(snapshot);
  const { focus, profile } = selectSlot(snapshot);
  const skillsMatching = skillMatcher(snapshot);
  const matchesOf = ({ pattern }: TieredRule): number => {
    const skill = skillNamedBy(pattern);
    return (skill === undefined ? toolsMatching(catalog, pattern) : skillsMatching(skill)).length;
  };
  const groups =
    "groups" in stored ? [...stored.groups].map(([name, ids]) => summarizeGroup(snapshot, name, ids)) : null;
  return {
    ...costs,
    focus: focus ? { ...focus, allowlist: ledger.focus?.allowlist ?? [] } : null,
    profile,
    toolsets,
    builtIn,
    piManaged,
    skills,
    groups: groups?.map((group) => ({ ...group, toolsets: group.toolsets.map(({ id }) => id) })) ?? null,
    toolRules: rules.map((rule) => ({ ...rule, matches: matchesOf(rule) })),
    loans: selectLoans(snapshot).map(({ toolset, ttl, active, chars, ...loan }) => loan),
    drift,
    warnings: warnings.concat("problem" in stored ? stored.problem : (stored.problems ?? [])),
  };
}

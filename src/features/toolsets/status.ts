import type { Drift } from "../../policy/drift.ts";
import type { Groups } from "../../policy/groups.ts";
import { ruleMatches, type TieredRule } from "../../policy/tool-rules.ts";
import type { ToolsetState } from "../../policy/toolset.ts";
import { summarizeGroup } from "../../store/groups.ts";
import { type LoanSummary, selectLoans } from "../../store/loans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { type Costs, selectCosts } from "./costs.ts";
import { type Listing, selectListing } from "./listing.ts";
import { selectSlot } from "./slot.ts";

/** The groups file as it was read: its groups, or why it could not be. */
export type StoredGroups = { readonly groups: Groups } | { readonly problem: string };

// `status --json` prints these, so their fields are a promise.

export interface GroupStatus {
  readonly name: string;
  /** `empty` when none of its toolsets is installed. */
  readonly state: ToolsetState | "mixed" | "empty";
  readonly toolsets: readonly string[];
  readonly missing: readonly string[];
}

export interface Status extends Omit<Costs, "toolsets">, Pick<Listing, "toolsets" | "builtIn" | "piManaged"> {
  readonly focus: { readonly unit: string; readonly tools: number; readonly allowlist: readonly string[] } | null;
  /** `null` when the file cannot be read. A warning then says why. */
  readonly groups: readonly GroupStatus[] | null;
  /** In order: the last that matches a tool decides. */
  readonly toolRules: readonly (TieredRule & { readonly matches: number })[];
  readonly loans: readonly Pick<LoanSummary, "tool" | "reason" | "pinned" | "promptsLeft">[];
  readonly drift: readonly Drift[];
}

export function selectStatus(snapshot: Snapshot, stored: StoredGroups): Status {
  const { catalog, ledger, rules } = snapshot;
  const { toolsets, builtIn, piManaged, drift } = selectListing(snapshot, undefined);
  const { toolsets: _ranked, warnings, ...costs } = selectCosts(snapshot);
  const { focus } = selectSlot(snapshot);
  const names = [...catalog.tools.keys()];
  return {
    ...costs,
    focus: focus ? { ...focus, allowlist: ledger.focus?.allowlist ?? [] } : null,
    toolsets,
    builtIn,
    piManaged,
    groups: "groups" in stored ? [...stored.groups].map(([name, ids]) => groupStatus(snapshot, name, ids)) : null,
    toolRules: rules.map((rule) => ({
      ...rule,
      matches: names.filter((name) => ruleMatches(rule.pattern, name)).length,
    })),
    loans: selectLoans(snapshot).map(({ tool, reason, pinned, promptsLeft }) => ({
      tool,
      reason,
      pinned,
      promptsLeft,
    })),
    drift,
    warnings: "problem" in stored ? [...warnings, stored.problem] : warnings,
  };
}

function groupStatus(snapshot: Snapshot, name: string, ids: readonly string[]): GroupStatus {
  const group = summarizeGroup(snapshot, name, ids);
  return { ...group, toolsets: group.toolsets.map(({ id }) => id) };
}

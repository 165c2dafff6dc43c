import { membersOf } from "../policy/groups.ts";
import type { ToolsetState } from "../policy/toolset.ts";
import { by } from "../util/lists.ts";
import type { Snapshot } from "./snapshot.ts";
import { summarizeToolset, type ToolsetSummary } from "./summaries.ts";

/** `--json` prints this, so its fields are a promise. */
export interface GroupSummary {
  readonly name: string;
  /** What its installed toolsets have in common. `empty` if it has none here. */
  readonly state: ToolsetState | "mixed" | "empty";
  readonly toolsets: readonly ToolsetSummary[];
  readonly missing: readonly string[];
}

export function summarizeGroup(snapshot: Snapshot, name: string, ids: readonly string[]): GroupSummary {
  const { installed, missing } = membersOf(snapshot.catalog, ids);
  const toolsets = installed.map((toolset) => summarizeToolset(snapshot, toolset));
  const [shared = "empty", other] = new Set(toolsets.map(({ state }) => state));
  return { name, state: other ? "mixed" : shared, toolsets: toolsets.sort(by("id")), missing };
}

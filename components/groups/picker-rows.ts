import { membersOf } from "../../src/policy/groups.ts";
import type { Snapshot } from "../../src/store/snapshot.ts";
import { selectToolsets, type ToolsetSummary } from "../../src/store/summaries.ts";
import { oneLine } from "../../src/util/text.ts";

export interface PickerRow {
  readonly id: string;
  /** What users call it, and its other name if it has one. The search covers both. */
  readonly name: string;
  readonly alias: string;
  /** Undefined for an id that is missing here. */
  readonly toolset?: ToolsetSummary;
  readonly description?: string;
}

/** Every toolset, then the group's ids that are missing here. */
export function pickerRows(snapshot: Snapshot, stored: readonly string[]): PickerRow[] {
  const installed = selectToolsets(snapshot).map((toolset) => {
    const { id, label } = toolset;
    const { description, isAuthored } = snapshot.catalog.toolsets.get(id) ?? {};
    const [name, alias] = isAuthored ? [id, label === id ? "" : label] : [label, id];

    return { id, name: oneLine(name), alias: oneLine(alias), toolset, description };
  });
  const { missing } = membersOf(snapshot.catalog, stored);
  return [...installed, ...missing.map((id) => ({ id, name: oneLine(id), alias: "" }))];
}

export function toolsetsOf(rows: readonly PickerRow[]): ToolsetSummary[] {
  return rows.flatMap(({ toolset }) => toolset ?? []);
}

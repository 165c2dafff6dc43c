import type { ToolsetSummary } from "../../src/store/summaries.ts";
import { grouped, plural } from "../../src/util/text.ts";

/** What the toolsets cost when all of them are on. */
export function fullCost(toolsets: readonly ToolsetSummary[]): number {
  return toolsets.reduce((sum, { fullChars }) => sum + fullChars, 0);
}

export function toolsText(toolsets: readonly ToolsetSummary[]): string {
  return plural(
    toolsets.reduce((sum, { tools }) => sum + tools.length, 0),
    "tool",
  );
}

export function costText(toolsets: readonly ToolsetSummary[]): string {
  return `${grouped(fullCost(toolsets))} chars`;
}

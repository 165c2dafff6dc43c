import type { ToolsetSummary } from "../../src/store/summaries.ts";
import { sum } from "../../src/util/sum.ts";
import { grouped, plural } from "../../src/util/text.ts";

/** What the toolsets cost when all of them are on. */
export function fullCost(toolsets: readonly ToolsetSummary[]): number {
  return sum(toolsets.map(({ fullChars }) => fullChars));
}

export function toolsText(toolsets: readonly ToolsetSummary[]): string {
  return plural(sum(toolsets.map(({ tools }) => tools.length)), "tool");
}

export function costText(toolsets: readonly ToolsetSummary[]): string {
  return `${grouped(fullCost(toolsets))} chars`;
}

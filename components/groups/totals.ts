import type { TokensOf } from "../../hooks/use-tokens.ts";
import type { GroupSummary } from "../../src/store/groups.ts";
import type { ToolsetSummary } from "../../src/store/summaries.ts";
import { sum } from "../../src/util/lists.ts";
import { grouped, plural } from "../../src/util/text.ts";
import { type Line, toned } from "../common/line.ts";
import { type StateLook, toolsetLook } from "../common/states.ts";

/** What the toolsets cost when all of them are on. */
export function fullCost(toolsets: readonly ToolsetSummary[]): number {
  return sum(toolsets.map(({ fullChars }) => fullChars));
}

export function toolsText(toolsets: readonly ToolsetSummary[]): string {
  return plural(sum(toolsets.map(({ tools }) => tools.length)), "tool");
}

export function costText(toolsets: readonly ToolsetSummary[], tokensOf: TokensOf): string {
  return `${grouped(tokensOf(fullCost(toolsets)))} tokens`;
}

export function groupLook({ state, missing }: GroupSummary): StateLook {
  if (state === "empty") return { glyph: "·", word: missing.length > 0 ? "not installed" : "empty", tone: "dim" };
  return toolsetLook({ state });
}

export function groupTotals(group: GroupSummary, tokensOf: TokensOf): Line {
  const { word, tone } = groupLook(group);
  const { toolsets } = group;
  const figures = toolsets.length > 0 ? ` · ${toolsText(toolsets)} · ${costText(toolsets, tokensOf)} when on` : "";
  return [toned(tone, word), toned("muted", figures)];
}

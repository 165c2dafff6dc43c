import type { GroupSummary } from "../../src/store/groups.ts";
import { type Line, toned } from "../common/line.ts";
import { type StateLook, toolsetLook } from "../common/states.ts";
import { costText, toolsText } from "./totals.ts";

export function groupLook({ state, missing }: GroupSummary): StateLook {
  if (state === "empty") return { glyph: "·", word: missing.length > 0 ? "not installed" : "empty", tone: "dim" };
  return toolsetLook({ state });
}

export function groupTotals(group: GroupSummary): Line {
  const { word, tone } = groupLook(group);
  const { toolsets } = group;
  const figures = toolsets.length > 0 ? ` · ${toolsText(toolsets)} · ${costText(toolsets)} when on` : "";
  return [toned(tone, word), toned("muted", figures)];
}

import { isPattern } from "../util/pattern.ts";
import { listed } from "../util/text.ts";
import { type LiveState, toolState } from "./drift.ts";
import { BUILT_IN_NAMES, TOOLBOX_TOOL } from "./tool.ts";
import type { Toolset } from "./toolset.ts";

/** The tools of a toolset that the command line is known to keep out, or the patterns that do. */
export function excludedFrom(live: LiveState, { tools, unregistered, label, connects }: Toolset): string[] {
  const { hasAllowlist, excluded } = live.toolFlags;
  if (!hasAllowlist && excluded.length === 0) return [];
  const named = connects ? excluded.filter((entry) => entry.startsWith(`${label}__`)) : [];
  const members = tools.filter((name) => toolState(live, name) === "excluded");
  return [...new Set([...members, ...unregistered.filter(live.isExcluded), ...named])];
}

/** Says so when one of these toolsets may have lost tools that we cannot name. */
export function describeNarrowing(live: LiveState, toolsets: readonly Toolset[]): string {
  const { hasAllowlist, excluded } = live.toolFlags;
  if (!hasAllowlist && excluded.length === 0) return "";
  const placed = new Set([...live.catalog.known.values()].flatMap((toolset) => excludedFrom(live, toolset)));
  const open = excluded.filter((entry) => !placed.has(entry) && !BUILT_IN_NAMES.has(entry) && entry !== TOOLBOX_TOOL);
  const ofServers = toolsets.some(({ connects }) => connects) ? open.filter(isPattern) : [];
  const ofExtensions = toolsets.some(({ mayBeDormant }) => mayBeDormant);
  const entries = ofExtensions
    ? open.filter((entry) => !entry.startsWith("mcp__") || ofServers.includes(entry))
    : ofServers;
  const cause =
    hasAllowlist && ofExtensions
      ? "--tools keeps out every tool that it does not name"
      : entries.length > 0 && `--exclude-tools keeps out ${listed(entries)}`;
  return cause ? `Pi's ${cause}, so a toolset may have more tools than show here.` : "";
}

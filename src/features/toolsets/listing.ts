import type { Catalog } from "../../policy/catalog.ts";
import { type Drift, findDrift } from "../../policy/drift.ts";
import { fold, matching } from "../../policy/names.ts";
import { describeNarrowing } from "../../policy/narrowing.ts";
import { isBuiltIn, isMcpResourceTool } from "../../policy/tool.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectToolsets, summarizeTool, type ToolSummary, type ToolsetSummary } from "../../store/summaries.ts";
import { selectWarnings } from "../../store/warnings.ts";
import { Refusal } from "../../util/refusal.ts";
import { quoted } from "../../util/text.ts";

export type ListFilter = "active" | "inactive" | undefined;

/** What `list --json` prints. A toolset that only scripts reach has its tools in `piManaged` too. */
export interface Listing {
  readonly toolsets: readonly ToolsetSummary[];
  readonly builtIn: readonly ToolSummary[];
  readonly piManaged: {
    /** The MCP resource tools, and extensions' tools that only scripts and `tool_search` reach. */
    readonly tools: readonly ToolSummary[];
    readonly servers: readonly { readonly name: string; readonly tools: readonly ToolSummary[] }[];
  };
  readonly drift: readonly Drift[];
  readonly warnings: readonly string[];
}

export function selectListing(snapshot: Snapshot, filter: ListFilter): Listing {
  const { tools, ownerOf, scriptServers } = snapshot.catalog;
  const passes = ({ active }: ToolSummary): boolean => filter === undefined || active === (filter === "active");
  const summaries = (names: readonly string[]): ToolSummary[] =>
    names.map((name) => summarizeTool(snapshot, name)).filter(passes);
  // One that has no tools yet is inactive.
  const narrowed = <Section extends { tools: readonly ToolSummary[] }>(section: Section): Section[] => {
    const kept = section.tools.filter(passes);
    return kept.length > 0 || (section.tools.length === 0 && filter !== "active") ? [{ ...section, tools: kept }] : [];
  };

  const onServers = new Set([...scriptServers.values()].flat());
  const { builtIn = [], managed = [] } = Object.groupBy(
    tools
      .values()
      .filter(({ name }) => (!ownerOf.has(name) || ownerOf.get(name)?.isScriptOnly) && !onServers.has(name)),
    (tool) => (isBuiltIn(tool) && !isMcpResourceTool(tool) ? "builtIn" : "managed"),
  );
  const servers = [...scriptServers]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, names]) => narrowed({ name, tools: names.map((tool) => summarizeTool(snapshot, tool)) }));
  const drift = findDrift(snapshot);
  return {
    toolsets: selectToolsets(snapshot).flatMap(narrowed),
    builtIn: summaries(builtIn.map(({ name }) => name)),
    piManaged: { tools: summaries(managed.map(({ name }) => name)), servers },
    drift,
    warnings: [
      ...selectWarnings(snapshot, drift),
      describeNarrowing(snapshot, [...snapshot.catalog.toolsets.values()]),
    ].filter(Boolean),
  };
}

/** The toolsets that a word names, or else the tools that have it in their names. */
export function narrowedTo(listing: Listing, { toolsets: all, tools }: Catalog, word: string): Listing {
  if (word === "") return listing;
  const named = matching([...all.values()], word);
  const wanted = new Set(
    named.length > 0
      ? named.flatMap((toolset) => toolset.tools)
      : tools.keys().filter((name) => fold(name).includes(fold(word))),
  );
  if (named.length + wanted.size === 0)
    throw new Refusal(`No toolset or tool goes by ${quoted(word)}. /tbox list shows them all.`);
  const kept = (summaries: readonly ToolSummary[]): ToolSummary[] => summaries.filter(({ name }) => wanted.has(name));
  const narrowed = <Section extends { id?: string; tools: readonly ToolSummary[] }>(section: Section): Section[] =>
    kept(section.tools).length > 0 || named.some(({ id }) => id === section.id)
      ? [{ ...section, tools: kept(section.tools) }]
      : [];
  const piManaged = { tools: kept(listing.piManaged.tools), servers: listing.piManaged.servers.flatMap(narrowed) };
  return { ...listing, toolsets: listing.toolsets.flatMap(narrowed), builtIn: kept(listing.builtIn), piManaged };
}

/** Those of `piManaged` that no toolset of the listing has. */
export function unownedIn({ toolsets, piManaged }: Pick<Listing, "toolsets" | "piManaged">): ToolSummary[] {
  const owned = new Set(toolsets.flatMap(({ scriptOnly, tools }) => (scriptOnly ? tools.map(({ name }) => name) : [])));
  return [...piManaged.tools, ...piManaged.servers.flatMap(({ tools }) => tools)].filter(
    ({ name }) => !owned.has(name),
  );
}

/** The listing with one row a tool, as `list --flat --json` adds it. `toolset` is null for a tool in none. */
export function flatten({ toolsets, builtIn, piManaged }: Listing): (ToolSummary & { toolset: string | null })[] {
  const unowned = [...builtIn, ...unownedIn({ toolsets, piManaged })];
  return [
    ...toolsets.flatMap(({ id, tools }) => tools.map((tool) => ({ ...tool, toolset: id }))),
    ...unowned.map((tool) => ({ ...tool, toolset: null })),
  ];
}

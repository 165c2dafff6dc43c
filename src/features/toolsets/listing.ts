// Every tool by its toolset, every skill and every context file: the data of `list`, which `status` and the screen show too.
import type { Catalog } from "../../policy/catalog.ts";
import { type Drift, findDrift } from "../../policy/drift.ts";
import { fold, matching } from "../../policy/names.ts";
import { describeNarrowing } from "../../policy/narrowing.ts";
import { SKILL_PREFIX } from "../../policy/skills.ts";
import { isBuiltIn, isMcpResourceTool } from "../../policy/tool.ts";
import { type FileSummary, type SkillSummary, selectContextFiles, selectSkills } from "../../store/skills.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { selectToolsets, summarizeTool, type ToolSummary, type ToolsetSummary } from "../../store/summaries.ts";
import { selectWarnings } from "../../store/warnings.ts";
import { by } from "../../util/lists.ts";
import { Refusal } from "../../util/refusal.ts";
import { quoted, shortPath } from "../../util/text.ts";

export const SKILLS_ROW = "skills";

export type ListFilter = "active" | "inactive" | undefined;

type Section = { readonly id?: string; readonly tools: readonly ToolSummary[] };

/** What `list --json` prints. A toolset that only scripts reach has its tools in `piManaged` too. */
export interface Listing {
  readonly toolsets: readonly ToolsetSummary[];
  readonly builtIn: readonly ToolSummary[];
  readonly piManaged: {
    /** The MCP resource tools, and extensions' tools that only scripts and `tool_search` reach. */
    readonly tools: readonly ToolSummary[];
    readonly servers: readonly { readonly name: string; readonly tools: readonly ToolSummary[] }[];
  };
  readonly skills: readonly SkillSummary[];
  readonly contextFiles: readonly FileSummary[];
  readonly drift: readonly Drift[];
  readonly warnings: readonly string[];
}

export function selectListing(snapshot: Snapshot, filter: ListFilter): Listing {
  const { toolsets, tools, ownerOf, scriptServers } = snapshot.catalog;
  const summaryOf = (name: string): ToolSummary => summarizeTool(snapshot, name);
  const onServers = new Set([...scriptServers.values()].flat());
  const { builtIn = [], managed = [] } = Object.groupBy(
    tools
      .values()
      .filter(({ name }) => (!ownerOf.has(name) || ownerOf.get(name)?.isScriptOnly) && !onServers.has(name)),
    (tool) => (isBuiltIn(tool) && !isMcpResourceTool(tool) ? "builtIn" : "managed"),
  );
  const servers = [...scriptServers].map(([name, names]) => ({ name, tools: names.map(summaryOf) })).sort(by("name"));
  const drift = findDrift(snapshot);
  const listing = {
    toolsets: selectToolsets(snapshot),
    builtIn: builtIn.map(({ name }) => summaryOf(name)),
    piManaged: { tools: managed.map(({ name }) => summaryOf(name)), servers },
    skills: selectSkills(snapshot),
    contextFiles: selectContextFiles(snapshot),
    drift,
    warnings: [...selectWarnings(snapshot, drift), describeNarrowing(snapshot, [...toolsets.values()])].filter(Boolean),
  };
  if (filter === undefined) return listing;
  // A section that has no tools yet is inactive.
  return filtered(
    listing,
    ({ active }) => active === (filter === "active"),
    (section) => section.tools.length === 0 && filter === "inactive",
  );
}

/** The toolsets that a word names, or else the tools, skills and context files that have it in their names. */
export function narrowedTo(listing: Listing, { toolsets: all, tools, skills }: Catalog, word: string): Listing {
  if (word === "") return listing;
  const named = matching([...all.values()], word);
  const names = [
    ...tools.keys(),
    ...skills.map(({ name }) => SKILL_PREFIX + name),
    ...listing.contextFiles.map(({ path }) => shortPath(path)),
  ];
  const sought = fold(word) === SKILLS_ROW ? SKILL_PREFIX : fold(word);
  const wanted = new Set(
    named.length > 0 ? named.flatMap((toolset) => toolset.tools) : names.filter((name) => fold(name).includes(sought)),
  );
  if (named.length + wanted.size === 0)
    throw new Refusal(`No toolset or tool goes by ${quoted(word)}. /tbox list shows them all.`);
  return filtered(
    listing,
    ({ name }) => wanted.has(name),
    (section) => named.some(({ id }) => id === section.id),
  );
}

/** Keeps what passes. A section that is left with none goes, unless it `stays`. */
function filtered(
  listing: Listing,
  passes: (item: Pick<ToolSummary, "name" | "active">) => boolean,
  stays: (section: Section) => boolean,
): Listing {
  const narrowed = <Kind extends Section>(section: Kind): Kind[] => {
    const tools = section.tools.filter(passes);
    return tools.length > 0 || stays(section) ? [{ ...section, tools }] : [];
  };
  const { toolsets, builtIn, piManaged, skills, contextFiles } = listing;
  return {
    ...listing,
    toolsets: toolsets.flatMap(narrowed),
    builtIn: builtIn.filter(passes),
    piManaged: { tools: piManaged.tools.filter(passes), servers: piManaged.servers.flatMap(narrowed) },
    skills: skills.filter(({ name, state }) => passes({ name: SKILL_PREFIX + name, active: state === "on" })),
    contextFiles: contextFiles.filter(({ path }) => passes({ name: shortPath(path), active: true })),
  };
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

import type { Catalog } from "../../policy/catalog.ts";
import type { LiveState } from "../../policy/drift.ts";
import { toolState } from "../../policy/drift.ts";
import { shortNames } from "../../policy/names.ts";
import type { Tool } from "../../policy/tool.ts";
import { bareName, mcpServerOf, SCRIPT_ROUTES } from "../../policy/tool.ts";
import { objectIn, stringsIn } from "../../util/json.ts";
import { by, sameItems } from "../../util/lists.ts";
import { onceFor } from "../../util/once-for.ts";
import { eachInTurn } from "../../util/pace.ts";
import type { Ranker, Searchable } from "./ranking.ts";
import { spellingsOf } from "./words.ts";

export interface Candidate {
  readonly tool: Tool;
  /** What its toolset is called and is about. */
  readonly about: string;
}

export interface Found {
  /** Best first. The first `named` of them are those that the query names. */
  readonly tools: readonly Tool[];
  readonly named: number;
}

export type Finder = (candidates: readonly Candidate[], query: string) => Promise<Found>;

/** A parameter's text beyond this says nothing more of what the tool is for. */
const ASIDE_CHARS = 2_000;

/** Loads the ranker at the first search, and indexes again only when the tools have changed. */
export function createFinder(): Finder {
  let indexed: { candidates: readonly Candidate[]; rank: Promise<Ranker<Searchable & { tool: Tool }>> } | undefined;
  return async (candidates, query) => {
    // A catalog keeps its candidates, and stays the same object for as long as no tool or toolset changes.
    if (!indexed || !sameItems(indexed.candidates, candidates)) indexed = { candidates, rank: rankerOf(candidates) };
    const { ranked, named } = (await indexed.rank)(query);
    return { tools: ranked.map(({ tool }) => tool), named };
  };
}

async function rankerOf(candidates: readonly Candidate[]): Promise<Ranker<Searchable & { tool: Tool }>> {
  const { createRanker } = await import("./ranking.ts");
  const items: (Searchable & { tool: Tool })[] = [];
  await eachInTurn(candidates, (candidate) => items.push(searchable(candidate)));
  return createRanker(items);
}

/** Every tool that the model can reach in some way. */
export const candidatesIn = onceFor((live: LiveState): readonly Candidate[] => {
  const hasScripts = scriptRoutes(live.active).length > 0;
  return allCandidates(live.catalog).filter(({ tool }) => {
    const state = toolState(live, tool.name);
    return state === "scripts" ? hasScripts : state === "active" || state === "borrowed" || state === "on-demand";
  });
});

/** By name: ties must not follow the order in which servers connect. */
const allCandidates = onceFor((catalog: Catalog): readonly Candidate[] => {
  const names = shortNames(catalog);
  return [...catalog.tools.values()].sort(by("name")).map((tool) => {
    const toolset = catalog.ownerOf.get(tool.name);
    const authored = toolset?.isAuthored ? [toolset.label, toolset.description] : [];
    return { tool, about: [toolset ? names.get(toolset.id) : mcpServerOf(tool), ...authored].join(" ") };
  });
});

export function scriptRoutes(active: ReadonlySet<string>): string[] {
  return SCRIPT_ROUTES.filter((name) => active.has(name));
}

function searchable({ tool, about }: Candidate): Searchable & { tool: Tool } {
  const fields = objectIn(objectIn(tool.parameters).properties);
  const said = Object.values(fields).flatMap((field) => {
    const { description, enum: values, items } = objectIn(field);
    return stringsIn([description, values, objectIn(items).enum].flat())
      .join(" ")
      .slice(0, ASIDE_CHARS);
  });
  const text = [bareName(tool), tool.description, about, ...Object.keys(fields)].join(" ");
  return { tool, names: spellingsOf(tool), text, aside: said.join(" ") };
}

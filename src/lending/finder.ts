import { objectIn } from "../core/json.ts";
import type { Tool } from "../core/tool.ts";
import type { Ranker, Searchable } from "./ranking.ts";
import type { Shelved } from "./shelf.ts";
import { bareName } from "./words.ts";

export interface Match extends Searchable {
  readonly tool: Tool;
  readonly shelved: Shelved;
}

type Finder = (shelf: readonly Shelved[], query: string) => Promise<Match[]>;

/** Loads the ranker at the first search, and indexes again only when what is on the shelf has changed. */
export function createFinder(): Finder {
  let indexed: { shelf: readonly Shelved[]; rank: Ranker<Match> } | undefined;
  return async (shelf, query) => {
    const { createRanker } = await import("./ranking.ts");
    if (!indexed || !isSameShelf(indexed.shelf, shelf))
      indexed = { shelf, rank: createRanker(shelf.flatMap(matchesIn)) };
    return indexed.rank(query);
  };
}

/** The catalog keeps its objects for as long as no tool changes. */
function isSameShelf(before: readonly Shelved[], after: readonly Shelved[]): boolean {
  const isSame = ({ tools }: Shelved, other: Shelved | undefined): boolean =>
    tools.length === other?.tools.length && tools.every((tool, index) => tool === other.tools[index]);
  return before.length === after.length && before.every((shelved, index) => isSame(shelved, after[index]));
}

function matchesIn(shelved: Shelved): Match[] {
  const { name, toolset } = shelved;
  const about = toolset.kind === "declared" ? [name, toolset.label, toolset.description] : [name];
  return shelved.tools.map((tool) => {
    const fields = Object.keys(objectIn(objectIn(tool.parameters).properties));
    return { tool, shelved, name: tool.name, text: [bareName(tool), tool.description, ...about, ...fields].join(" ") };
  });
}

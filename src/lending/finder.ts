import { objectIn } from "../core/json.ts";
import type { Tool } from "../core/tool.ts";
import type { Ranker, Searchable } from "./ranking.ts";
import type { Shelved } from "./shelf.ts";
import { bareName } from "./words.ts";

export interface Match {
  readonly tool: Tool;
  readonly shelved: Shelved;
}

export type Finder = (shelf: readonly Shelved[], query: string) => Promise<Match[]>;

/** Loads the ranker at the first search, and indexes again only when what is on the shelf has changed. */
export function createFinder(): Finder {
  let indexed: { items: readonly Searchable[]; rank: Ranker } | undefined;
  return async (shelf, query) => {
    const { createRanker } = await import("./ranking.ts");
    const matches = new Map<string, Match>();
    for (const shelved of shelf) for (const tool of shelved.tools) matches.set(tool.name, { tool, shelved });
    const items = [...matches.values()].map(searchable);
    const isIndexed = ({ name, text }: Searchable, at: number): boolean =>
      indexed?.items[at]?.name === name && indexed.items[at].text === text;
    if (indexed?.items.length !== items.length || !items.every(isIndexed))
      indexed = { items, rank: createRanker(items) };
    return indexed.rank(query).flatMap((name) => matches.get(name) ?? []);
  };
}

function searchable({ tool, shelved: { name, toolset } }: Match): Searchable {
  const fields = Object.keys(objectIn(objectIn(tool.parameters).properties));
  const about = toolset.kind === "declared" ? [toolset.label, toolset.description] : [];
  return { name: tool.name, text: [bareName(tool), tool.description, name, ...about, ...fields].join(" ") };
}

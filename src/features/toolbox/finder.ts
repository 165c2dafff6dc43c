import type { Tool } from "../../policy/tool.ts";
import { objectIn } from "../../util/json.ts";
import type { OnDemand } from "./on-demand.ts";
import type { Ranker, Searchable } from "./ranking.ts";
import { bareName } from "./words.ts";

export interface Match extends Searchable {
  readonly tool: Tool;
  readonly owner: OnDemand;
}

type Finder = (onDemand: readonly OnDemand[], query: string) => Promise<Match[]>;

/** Loads the ranker at the first search, and indexes again only when what is on demand has changed. */
export function createFinder(): Finder {
  let indexed: { onDemand: readonly OnDemand[]; rank: Ranker<Match> } | undefined;
  return async (onDemand, query) => {
    const { createRanker } = await import("./ranking.ts");
    if (!indexed || !hasSameTools(indexed.onDemand, onDemand))
      indexed = { onDemand, rank: createRanker(onDemand.flatMap(matchesIn)) };
    return indexed.rank(query);
  };
}

/** The catalog keeps its objects for as long as no tool changes. */
function hasSameTools(before: readonly OnDemand[], after: readonly OnDemand[]): boolean {
  const isSame = ({ tools }: OnDemand, other: OnDemand | undefined): boolean =>
    tools.length === other?.tools.length && tools.every((tool, index) => tool === other.tools[index]);
  return before.length === after.length && before.every((owner, index) => isSame(owner, after[index]));
}

function matchesIn(owner: OnDemand): Match[] {
  const { name, toolset } = owner;
  const about = toolset.isAuthored ? [name, toolset.label, toolset.description] : [name];
  return owner.tools.map((tool) => {
    const fields = Object.keys(objectIn(objectIn(tool.parameters).properties));
    return { tool, owner, name: tool.name, text: [bareName(tool), tool.description, ...about, ...fields].join(" ") };
  });
}

import type { Tool } from "../../src/core/tool.ts";
import type { Toolset } from "../../src/core/toolset.ts";
import { createFinder } from "../../src/lending/finder.ts";
import type { LabelledQueries } from "./inputs.ts";

/** The share of queries whose right tool is among the first five that `toolbox` finds. */
export async function measureRanking({ tools, queries }: LabelledQueries): Promise<number> {
  const toolset = { id: "sample", kind: "extension" } as Toolset;
  const shelved = Object.entries(tools).map(([name, description]) => ({ name, description }) as Tool);
  const shelf = [{ toolset, name: toolset.id, tools: shelved }];
  const find = createFinder();
  let hits = 0;
  for (const [query, right] of queries) {
    const found = await find(shelf, query);
    if (found.slice(0, 5).some(({ tool }) => tool.name === right)) hits++;
  }
  return hits / queries.length;
}

import { createFinder } from "../../src/features/toolbox/finder.ts";
import type { Tool } from "../../src/policy/tool.ts";
import type { Toolset } from "../../src/policy/toolset.ts";
import type { LabelledQueries } from "./inputs.ts";

/** The share of queries whose right tool is among the first five that `toolbox` finds. */
export async function measureRanking({ tools, queries }: LabelledQueries): Promise<number> {
  const toolset = { id: "sample", kind: "extension" } as Toolset;
  const owner = Object.entries(tools).map(([name, description]) => ({ name, description }) as Tool);
  const onDemand = [{ toolset, name: toolset.id, tools: owner }];
  const find = createFinder();
  let hits = 0;
  for (const [query, right] of queries) {
    const found = await find(onDemand, query);
    if (found.slice(0, 5).some(({ tool }) => tool.name === right)) hits++;
  }
  return hits / queries.length;
}

import { createFinder } from "../../src/features/toolbox/finder.ts";
import type { Tool } from "../../src/policy/tool.ts";
import type { LabelledQueries } from "./inputs.ts";

/** The share of queries of which a right tool is among the first five that `toolbox` finds. */
export async function measureRanking({ tools, schemas = {}, queries }: LabelledQueries): Promise<number> {
  const candidates = Object.entries(tools).map(([name, description]) => ({
    tool: { name, description, parameters: schemas[name] } as Tool,
    about: "",
  }));
  const find = createFinder();
  let hits = 0;
  for (const [query, right] of queries) {
    const found = await find(candidates, query);
    if (found.tools.slice(0, 5).some(({ name }) => [right].flat().includes(name))) hits++;
  }
  return hits / queries.length;
}

import { readFileSync } from "node:fs";
import type { Tool } from "../../src/core/tool.ts";
import type { Toolset } from "../../src/core/toolset.ts";
import { createFinder } from "../../src/lending/finder.ts";
import type { Shelved } from "../../src/lending/shelf.ts";

const LARGE_SHELF = 5_000;

export interface RankingFigures {
  readonly tools: number;
  readonly queries: number;
  /** The share of queries whose right tool is among the first five. */
  readonly topFive: number;
  /** The first search over 5,000 tools, which builds the index. */
  readonly indexMs: number;
  /** Every query once more, over those 5,000. */
  readonly searchMs: { readonly median: number; readonly p99: number; readonly max: number };
}

/** `path` is a JSON file of `{ tools: { name: description }, queries: [[query, right tool]] }`. */
export async function measureRanking(path: string): Promise<RankingFigures> {
  const data: { tools: Record<string, string>; queries: [string, string][] } = JSON.parse(readFileSync(path, "utf8"));
  const tools = Object.entries(data.tools);
  const find = createFinder();

  const shelf = [shelve("sample", tools)];
  let hits = 0;
  for (const [query, right] of data.queries) {
    const found = await find(shelf, query);
    if (found.slice(0, 5).some(({ tool }) => tool.name === right)) hits++;
  }

  const copies = Array.from({ length: Math.ceil(LARGE_SHELF / tools.length) }, (_, copy) =>
    shelve(
      `copy${copy}`,
      tools.slice(0, LARGE_SHELF - copy * tools.length).map(([name, description]) => [`${name}_${copy}`, description]),
    ),
  );
  const timed = async (query: string): Promise<number> => {
    const start = performance.now();
    await find(copies, query);
    return performance.now() - start;
  };
  const indexMs = await timed("index");
  const times: number[] = [];
  for (const [query] of data.queries) times.push(await timed(query));
  times.sort((a, b) => a - b);
  const at = (share: number): number => times[Math.floor((times.length - 1) * share)] ?? Number.NaN;
  const searchMs = { median: at(0.5), p99: at(0.99), max: at(1) };
  return { tools: tools.length, queries: data.queries.length, topFive: hits / data.queries.length, indexMs, searchMs };
}

function shelve(name: string, tools: readonly (readonly [string, string])[]): Shelved {
  const toolset = { id: name, kind: "extension" } as Toolset;
  return { toolset, name, tools: tools.map(([name, description]) => ({ name, description }) as Tool) };
}

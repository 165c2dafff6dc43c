import type { Catalog } from "../core/catalog.ts";
import { declarationChars } from "../core/cost.ts";

/** Prices tools when first asked, so a session that opens no view pays nothing. */
export function createCostMeter(catalog: Catalog): (tool: string) => number {
  const costs = new Map<string, number>();
  return (name) => {
    const tool = catalog.tools.get(name) ?? catalog.internalTools.get(name);
    const cost = costs.get(name) ?? (tool ? declarationChars(tool) : 0);
    costs.set(name, cost);
    return cost;
  };
}

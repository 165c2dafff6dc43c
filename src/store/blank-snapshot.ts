import { buildCatalog } from "../core/catalog.ts";
import { emptyLedger } from "../core/ledger.ts";
import { pinsIn } from "../core/pins.ts";
import { resolve } from "../core/resolve.ts";
import type { Snapshot } from "./snapshot.ts";

/** The store's state until the session starts. */
export function blankSnapshot(): Snapshot {
  const catalog = buildCatalog({ tools: [], specs: [], servers: [], ownRoles: new Map() });
  const unpinned = pinsIn({}, "");
  return {
    ...resolve({ catalog, ledger: emptyLedger(), pins: { global: unpinned, project: unpinned } }),
    active: new Set(),
    expected: new Set(),
    isExcluded: () => false,
    costOf: () => 0,
    options: { global: {}, project: {} },
    problems: [],
    parentPid: undefined,
  };
}

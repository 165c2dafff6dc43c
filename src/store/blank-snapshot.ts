import { buildCatalog } from "../core/catalog.ts";
import { Pricer } from "../core/cost.ts";
import { NO_HISTORY } from "../core/history.ts";
import { emptyLedger } from "../core/ledger.ts";
import { pinsIn } from "../core/pins.ts";
import { resolve } from "../core/resolve.ts";
import { metered } from "./metering.ts";
import type { Snapshot } from "./snapshot.ts";

/** The store's state until the session starts. */
export function blankSnapshot(): Snapshot {
  const catalog = buildCatalog({ tools: [], specs: [], servers: [], ownRoles: new Map() });
  const unpinned = pinsIn({}, "");
  const pricer = new Pricer();
  const state = {
    ...resolve({ catalog, ledger: emptyLedger(), pins: { global: unpinned, project: unpinned } }),
    active: new Set<string>(),
    expected: new Set<string>(),
    isExcluded: () => false,
    options: { global: {}, project: {} },
    problems: [],
    parentPid: undefined,
  };
  return metered(state, { pricer: () => pricer, history: () => NO_HISTORY });
}

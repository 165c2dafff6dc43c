import { NO_HISTORY } from "../cost/history.ts";
import { Pricer } from "../cost/pricer.ts";
import { buildCatalog } from "../policy/catalog.ts";
import { emptyLedger } from "../policy/ledger.ts";
import { pinsIn } from "../policy/pins.ts";
import { resolve } from "../policy/resolve.ts";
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
  return metered(state, { pricer: () => pricer, history: () => NO_HISTORY, effects: [] });
}

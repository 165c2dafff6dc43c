import { CODEMODE_TOOL } from "../cost/codemode.ts";
import { type History, NO_HISTORY } from "../cost/history.ts";
import { type SchemaForm, WHOLE_SCHEMA } from "../cost/lean-schema.ts";
import { type Bill, Pricer } from "../cost/pricer.ts";
import { type Forecast, forecast } from "../cost/request/forecast.ts";
import type { Setup } from "../cost/request/next-patch.ts";
import { buildCatalog } from "../policy/catalog.ts";
import { concealedIn } from "../policy/concealed.ts";
import { activeSets, type LiveState } from "../policy/drift.ts";
import { emptyLedger } from "../policy/ledger.ts";
import { pinsIn } from "../policy/pins.ts";
import { resolve } from "../policy/resolve.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import type { CostEffect, CostSource, Metering, Snapshot } from "./snapshot.ts";
import type { Switches } from "./switches.ts";

/** The tools that the next request offers, in Pi's order. */
export function offeredTools({ active, masked }: LiveState): string[] {
  return [...active].filter((name) => name !== ANCHOR_TOOL && !masked.has(name));
}

export function schemaFormOf(effects: readonly CostEffect[], state: Switches): SchemaForm {
  return effects.map(({ schemaForm }) => schemaForm?.(state)).find(Boolean) ?? WHOLE_SCHEMA;
}

export function setupOf(snapshot: Snapshot): Setup {
  const { catalog, masked, decisions, options, effects } = snapshot;
  const ownSections: Setup["ownSections"] = (declared) =>
    Object.assign({}, ...effects.map(({ sections }) => sections?.(options, declared)));
  return {
    catalog,
    masked,
    decisions,
    offered: offeredTools(snapshot),
    waiting: [...snapshot.enabled.difference(snapshot.active)],
    concealed: concealedIn(snapshot, snapshot.active),
    wasConcealed: snapshot.ledger.concealed,
    pricer: snapshot.pricer(),
    ownSections,
  };
}

/** Completes a snapshot with its costs. */
export function metered(state: Omit<Snapshot, keyof Metering>, source: CostSource): Snapshot {
  const { catalog, active } = state;
  const form = schemaFormOf(source.effects, state);
  const pricerOf = (): Pricer => source.pricer().withSchemas(form);
  const billFor = (names: () => Iterable<string>): (() => Bill) => {
    let last: { pricer: Pricer; bill: Bill } | undefined;
    return () => {
      const pricer = pricerOf();
      if (last?.pricer !== pricer) last = { pricer, bill: pricer.bill(state, names()) };
      return last.bill;
    };
  };
  const bill = billFor(() => offeredTools(state));
  // Codemode changes what every other tool costs, so it counts only while it is active.
  const allOn = billFor(() =>
    [...catalog.tools.keys(), ...catalog.internalTools.keys()].filter(
      (name) => name !== CODEMODE_TOOL || active.has(name),
    ),
  );
  const codemodeAlone = billFor(() => [CODEMODE_TOOL]);
  // A scripted tool is not declared when it is on: it costs its usage in the prompt, or nothing.
  const costIfOn = (name: string): number | undefined =>
    catalog.ownerOf.get(name)?.isScripted
      ? pricerOf()
          .usageChars((tool) => tool === name || !state.masked.has(tool))
          .get(name)
      : (allOn().chars.get(name) ?? codemodeAlone().chars.get(name));
  const costOf = (name: string): number => bill().chars.get(name) ?? costIfOn(name) ?? 0;
  let known: { pricer: Pricer; history: History; value: Forecast } | undefined;
  const forecastOf = (): Forecast => {
    const [pricer, history] = [pricerOf(), source.history()];
    if (known?.pricer !== pricer || known.history !== history)
      known = { pricer, history, value: forecast(history, setupOf(snapshot)) };
    return known.value;
  };
  const { effects, history, calls } = source;
  const snapshot: Snapshot = {
    ...state,
    pricer: pricerOf,
    effects,
    history,
    calls,
    bill,
    costOf,
    forecast: forecastOf,
  };
  return snapshot;
}

/** The store's state until the session starts. */
export function blankSnapshot(): Snapshot {
  const catalog = buildCatalog({ tools: [], specs: [], servers: [], ownRoles: new Map() });
  const unpinned = pinsIn({}, "");
  const pricer = new Pricer();
  const policy = resolve({ catalog, ledger: emptyLedger(), pins: { global: unpinned, project: unpinned } });
  const live = { ...activeSets(policy, []), expected: new Set<string>(), isExcluded: () => false };
  const state = {
    ...policy,
    ...live,
    toolFlags: { hasAllowlist: false, excluded: [] },
    options: { global: {}, project: {} },
    problems: [],
    ignored: [],
    untrustedPins: unpinned,
    parentPid: undefined,
  };
  return metered(state, { pricer: () => pricer, history: () => NO_HISTORY, calls: () => new Map(), effects: [] });
}

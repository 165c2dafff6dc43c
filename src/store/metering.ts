import { Books } from "../cost/books.ts";
import { hitInHead } from "../cost/cache.ts";
import { CODEMODE_TOOL } from "../cost/codemode.ts";
import { tokensIn } from "../cost/estimate.ts";
import { type History, NO_HISTORY } from "../cost/history.ts";
import { type SchemaForm, WHOLE_SCHEMA } from "../cost/lean-schema.ts";
import { type Bill, Pricer } from "../cost/pricer.ts";
import { type Forecast, forecast } from "../cost/request/forecast.ts";
import { charsIn } from "../cost/request/layout.ts";
import type { Setup } from "../cost/request/next-patch.ts";
import type { Tariff } from "../cost/tariff.ts";
import { textChars } from "../cost/wire.ts";
import { buildCatalog } from "../policy/catalog.ts";
import { concealedIn } from "../policy/concealed.ts";
import { activeSets, type LiveState } from "../policy/drift.ts";
import { emptyLedger } from "../policy/ledger.ts";
import { pinsIn } from "../policy/pins.ts";
import { resolve } from "../policy/resolve.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import { isEdited } from "./results.ts";
import { withSkillStates } from "./skills.ts";
import type { CostEffect, CostSource, Metering, Snapshot } from "./snapshot.ts";
import type { Switches } from "./switches.ts";

/** No tokeniser is outside these, so a measure that is has counted text which the session does not hold. */
const CHARS_PER_TOKEN = { least: 1.5, most: 6 };

/** About what a provider counts around the prompt and the tools. */
const REQUEST_FRAME_CHARS = 200;

/** The tools that the next request offers, in Pi's order. */
export function offeredTools({ active, masked }: LiveState): string[] {
  return [...active].filter((name) => name !== ANCHOR_TOOL && !masked.has(name));
}

function schemaFormOf(effects: readonly CostEffect[], state: Switches): SchemaForm {
  return effects.map(({ schemaForm }) => schemaForm?.(state)).find(Boolean) ?? WHOLE_SCHEMA;
}

export function setupOf(snapshot: Snapshot): Setup {
  const { catalog, masked, decisions, skills, options, effects } = snapshot;
  const ownSections: Setup["ownSections"] = (declared) =>
    Object.assign({}, ...effects.map(({ sections }) => sections?.(options, declared)));
  return {
    catalog,
    masked,
    decisions,
    skills,
    offered: offeredTools(snapshot),
    waiting: [...snapshot.enabled.difference(snapshot.active)],
    concealed: concealedIn(snapshot, () => snapshot.active),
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
  const { effects, history, calls, contextFiles, cap, nextTurn } = source;
  const tariff = (): Tariff => {
    const given = source.tariff();
    const { headTokens, neighbours } = history();
    if (headTokens === 0) return given;
    const measured = neighbours.forced
      ? given.charsPerToken
      : (forecastOf().sentChars + REQUEST_FRAME_CHARS) / headTokens;
    return { ...given, headCharsPerToken: Math.min(CHARS_PER_TOKEN.most, Math.max(CHARS_PER_TOKEN.least, measured)) };
  };
  const nextRequest: Metering["nextRequest"] = (head = forecastOf()) => {
    const { chars, parts, sentChars, keepsHead, sameChars, keepsTools } = head;
    const { requests, prompt = "" } = history();
    const declarations = (): number =>
      charsIn(
        parts.filter((part) => "tool" in part),
        pricerOf(),
      );
    const growth = requests > 0 ? chars - sentChars : declarations() + textChars(withSkillStates(prompt, snapshot));
    const headGrowth = tokensIn(growth, tariff());
    const headHit = hitInHead(tokensIn(sameChars, tariff()), keepsTools, tariff());
    return nextTurn({ isEdited: isEdited(snapshot), headGrowth, keepsHead, headHit });
  };
  const snapshot: Snapshot = {
    ...state,
    pricer: pricerOf,
    effects,
    history,
    calls,
    contextFiles,
    cap,
    bill,
    costOf,
    forecast: forecastOf,
    tariff,
    nextTurn,
    nextRequest,
  };
  return snapshot;
}

/** The store's state until the session starts. */
export function blankSnapshot(): Snapshot {
  const catalog = buildCatalog({ tools: [], specs: [], servers: [], ownRoles: new Map() });
  const unpinned = pinsIn({}, "");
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
  return metered(state, idleSource(new Pricer()));
}

/** The costs of a session in which nothing has happened. */
export function idleSource(pricer: Pricer): CostSource {
  const books = new Books({ findModel: () => undefined, compaction: () => undefined, edit: undefined });
  const { model } = pricer.basis;
  return {
    pricer: () => pricer,
    history: () => NO_HISTORY,
    tariff: () => books.account(model).tariff(model),
    nextTurn: (change) => books.nextTurn(model, 0, change),
    calls: () => new Map(),
    contextFiles: () => [],
    cap: () => undefined,
    effects: [],
  };
}

import type { ContextFile } from "../src/cost/context-files.ts";
import { type History, NO_HISTORY } from "../src/cost/history.ts";
import { type CostBasis, Pricer } from "../src/cost/pricer.ts";
import { formatSkills } from "../src/pi/skill-reader.ts";
import { buildCatalog, type CatalogInput } from "../src/policy/catalog.ts";
import { isOff } from "../src/policy/concealed.ts";
import { activeSets } from "../src/policy/drift.ts";
import { choiceEntry, ENTRY, type Entry, ownEntry } from "../src/policy/entries.ts";
import { emptyLedger, extendLedger } from "../src/policy/ledger.ts";
import type { Loan } from "../src/policy/loans.ts";
import { pinsIn } from "../src/policy/pins.ts";
import { resolve } from "../src/policy/resolve.ts";
import { isDeclarable, TOOLBOX_TOOL } from "../src/policy/tool.ts";
import { KEY_PREFIX, type ToolsetState } from "../src/policy/toolset.ts";
import { blankSnapshot, idleSource, metered } from "../src/store/metering.ts";
import type { CostEffect, Snapshot } from "../src/store/snapshot.ts";
import { type JsonObject, objectIn } from "../src/util/json.ts";
import { SAMPLE_SPECS, SAMPLE_TOOLS, sampleTool } from "./sample-tools.ts";

export interface Sample extends Partial<CatalogInput> {
  readonly entries?: readonly Entry[];
  readonly globalSettings?: JsonObject;
  readonly projectSettings?: JsonObject;
  /** Tools that were never active. */
  readonly dormant?: readonly string[];
  /** Tools that another extension took away. */
  readonly missing?: readonly string[];
  readonly basis?: CostBasis;
  readonly effects?: readonly CostEffect[];
  readonly history?: Partial<History>;
  readonly conversationTokens?: number;
  readonly contextFiles?: readonly ContextFile[];
  readonly calls?: Readonly<Record<string, number>>;
}

export const SAMPLE_BASIS = {
  model: {
    id: "sample",
    api: "openai-completions",
    contextWindow: 200_000,
    cost: { input: 3, cacheRead: 0.3, cacheWrite: 3.75 },
  },
};

/** A snapshot built by the real catalog, ledger and rule, with no Pi. */
export function sampleSnapshot(sample: Sample = {}): Snapshot {
  const { tools = SAMPLE_TOOLS, specs = SAMPLE_SPECS, servers = [], dormant = ["grep"], missing = [] } = sample;
  const ownRoles = new Map([[TOOLBOX_TOOL, "internal"] as const, ...(sample.ownRoles ?? [])]);
  const registered = [...tools, sampleTool(TOOLBOX_TOOL, {}, 12)];
  const catalog = buildCatalog({ tools: registered, specs, servers, ownRoles, skills: sample.skills });
  const written = (sample.entries ?? []).map((entry) => ({
    type: "custom",
    timestamp: "2026-03-02T14:05:00Z",
    ...entry,
  }));
  const policy = resolve({
    catalog,
    ledger: extendLedger(emptyLedger(), written),
    pins: {
      global: pinsIn(sample.globalSettings ?? {}, "/agent/settings.json"),
      project: pinsIn(sample.projectSettings ?? {}, "/project/.pi/settings.json"),
    },
  });
  const expected = registered
    .filter((tool) => isDeclarable(tool) && !dormant.includes(tool.name))
    .map(({ name }) => name);
  const enabled = expected.filter((name) => !isOff(policy, name) && !missing.includes(name));
  const state = {
    ...blankSnapshot(),
    ...policy,
    expected: new Set(expected),
    ...activeSets(policy, enabled),
    options: { global: objectIn(sample.globalSettings?.tbox), project: objectIn(sample.projectSettings?.tbox) },
  };
  const pricer = new Pricer({ formatSkills, ...sample.basis });
  const idle = idleSource(pricer);
  const { conversationTokens = 0 } = sample;
  return metered(state, {
    ...idle,
    nextTurn: (change) => {
      const next = idle.nextTurn(change);
      return { ...next, tokens: next.tokens + conversationTokens, conversationTokens };
    },
    history: () => ({ ...NO_HISTORY, ...sample.history }),
    calls: () => new Map(Object.entries(sample.calls ?? {})),
    contextFiles: () => sample.contextFiles ?? [],
    effects: sample.effects ?? [],
  });
}

/** The entries that put toolsets in a state, with no cascade. */
export function chose(state: ToolsetState, ...ids: string[]): Entry[] {
  const keys = ids.map((id) => KEY_PREFIX + id);
  const marker = state === "auto" ? [ownEntry(ENTRY.onDemand, { keys })] : [];
  return [...keys.map((key) => choiceEntry(key, state !== "off")), ...marker];
}

export function ruled(enabled: boolean, ...patterns: string[]): Entry {
  return ownEntry(ENTRY.toolRules, { rules: patterns.map((pattern) => ({ pattern, enabled })) });
}

export function lent(toolset: string, tool: string, terms: Partial<Loan> = {}): Entry {
  const grant = { tool, key: KEY_PREFIX + toolset, reason: "", ttl: 8, pinned: false, ...terms };
  return ownEntry(ENTRY.loans, { granted: [grant] });
}

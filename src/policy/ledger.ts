import { objectIn } from "../util/json.ts";
import { fieldsOf } from "../util/shape.ts";
import { type BranchEntry, CHOICE, dataOf, ENTRY } from "./entries.ts";
import { ageLoans, applyLoanEntry, type Loan } from "./loans.ts";
import { BUILT_IN_NAMES } from "./tool.ts";
import { ruledOut, type ToolRule, trimmed, withRules } from "./tool-rules.ts";
import type { ToolsetState } from "./toolset.ts";

export interface Choice {
  readonly state: ToolsetState;
  /** Its tools that stand in for a built-in stay on. */
  readonly keepBuiltIns?: boolean;
  /** When a session choice was made. */
  readonly at?: string;
}

export interface Focus {
  readonly allowlist: readonly string[];
  readonly at?: string;
  /** Whether we entered it, and so noted which tools were asleep. */
  readonly recorded: boolean;
}

/**
 * Why a tool is inactive. `parked`: we deactivated it, and "on" wakes it. `dormant`: it was already asleep when we
 * masked it. `missing`: another extension took it away, and `sync` brings it back.
 */
export type Hold = "parked" | "dormant" | "missing";

interface Draft {
  /** By `persistKey`, oldest first. */
  choices: Map<string, Choice>;
  focus: Focus | undefined;
  /** A toolset id or `group:<name>`, for display alone. */
  focusLabel: string | undefined;
  rules: readonly ToolRule[];
  loans: Map<string, Loan>;
  held: Map<string, Hold>;
  /** Built-ins' names whose last change was that we took them out. */
  withheld: readonly string[];
}

/** What a session's branch says. A toggle, a resume and `/tree` all get here through `extendLedger`. */
export type Ledger = {
  readonly [Field in keyof Draft]: Draft[Field] extends Map<infer K, infer V> ? ReadonlyMap<K, V> : Draft[Field];
};

export function emptyLedger(): Ledger {
  const maps = { choices: new Map(), loans: new Map(), held: new Map() };
  return { ...maps, focus: undefined, focusLabel: undefined, rules: [], withheld: [] };
}

/** Returns the same ledger when no entry concerns it, so that callers can skip their work. */
export function extendLedger(ledger: Ledger, entries: readonly BranchEntry[]): Ledger {
  let draft: Draft | undefined;
  const edit = (): Draft => {
    draft ??= { ...ledger, choices: new Map(ledger.choices), loans: new Map(ledger.loans), held: new Map(ledger.held) };
    return draft;
  };
  for (const entry of entries) {
    if (entry.type === "custom") applyCustomEntry(edit, entry);
    else if (entry.type === "message" && (draft ?? ledger).loans.size > 0) {
      ageLoans(edit().loans, objectIn(entry.message));
    }
  }
  return draft ?? ledger;
}

function applyCustomEntry(edit: () => Draft, { customType, data: stored, timestamp: at }: BranchEntry): void {
  switch (customType) {
    case undefined:
      break;
    case ENTRY.mode:
      applyMode(edit(), stored, at);
      break;
    case ENTRY.focusLabel:
      edit().focusLabel = dataOf(customType, stored).unit;
      break;
    case ENTRY.onDemand:
      markOnDemand(edit(), dataOf(customType, stored).keys ?? []);
      break;
    case ENTRY.toolRules: {
      const { rules, reset } = dataOf(customType, stored);
      const added = trimmed(rules).map((rule) => ({ ...rule, at }));
      edit().rules = withRules(reset ? [] : edit().rules, added);
      const { loans } = edit();
      for (const tool of loans.keys().filter(ruledOut(added))) loans.delete(tool);
      break;
    }
    case ENTRY.loans:
      applyLoanEntry(edit().loans, stored);
      break;
    case ENTRY.change:
    case ENTRY.held:
      applyHolds(edit(), stored, customType === ENTRY.change);
      break;
    default: {
      // A persistKey can be any string, so the shape of the data is all that marks a choice.
      const { enabled, ...terms } = fieldsOf(CHOICE, stored);
      if (stored === null) applyChoice(edit(), customType, undefined);
      else if (enabled !== undefined) applyChoice(edit(), customType, { state: enabled ? "on" : "off", ...terms, at });
    }
  }
}

function applyChoice({ choices, loans }: Draft, key: string, choice: Choice | undefined): void {
  choices.delete(key);
  if (choice) choices.set(key, choice);
  for (const loan of loans.values()) if (loan.key === key) loans.delete(loan.tool);
}

function markOnDemand({ choices }: Draft, keys: readonly string[]): void {
  for (const key of keys) {
    const choice = choices.get(key);
    if (choice?.state === "on") choices.set(key, { ...choice, state: "auto" });
  }
}

function applyMode(draft: Draft, stored: unknown, at: string | undefined): void {
  const { mode, allowlist = [] } = dataOf(ENTRY.mode, stored);
  draft.focus = mode === "allowlist" ? { allowlist, at, recorded: false } : undefined;
  if (draft.focus) draft.loans.clear();
}

function applyHolds(draft: Draft, stored: unknown, closesCommit: boolean): void {
  const { released = [], removed = [], dormant = [], missing = [] } = dataOf(ENTRY.held, stored);
  for (const tool of released) draft.held.delete(tool);
  for (const tool of removed) draft.held.set(tool, "parked");
  for (const tool of dormant) draft.held.set(tool, "dormant");
  for (const tool of missing) draft.held.set(tool, "missing");
  const back = new Set([...released, ...(draft.withheld.length > 0 ? (dataOf(ENTRY.change, stored).added ?? []) : [])]);
  draft.withheld = [
    ...draft.withheld.filter((name) => !back.has(name)),
    ...removed.filter((name) => BUILT_IN_NAMES.has(name)),
  ];
  if (closesCommit && draft.focus) draft.focus = { ...draft.focus, recorded: true };
}

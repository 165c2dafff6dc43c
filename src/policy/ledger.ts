import { objectIn } from "../util/json.ts";
import { fieldsOf } from "../util/shape.ts";
import { CONCEALED_ENTRY, readConcealed } from "./concealed.ts";
import { type BranchEntry, CHOICE, dataOf, ENTRY } from "./entries.ts";
import { ageLoans, applyLoanEntry, type Loan } from "./loans.ts";
import type { Profile } from "./profile.ts";
import { isSkillRule, skillRulesOf } from "./skills.ts";
import { BUILT_IN_NAMES } from "./tool.ts";
import { ruleReader, type ToolRule, trimmed, withRules } from "./tool-rules.ts";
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
  /** Whether it also covers the toolsets that only scripts reach. */
  readonly scripts?: boolean;
}

/** What entering a profile sets aside. */
export interface Choices {
  readonly choices: ReadonlyMap<string, Choice>;
  readonly rules: readonly ToolRule[];
  readonly profile: ActiveProfile | undefined;
}

interface ActiveProfile {
  readonly name: string;
  readonly definition: Profile;
  readonly cause: "user" | "default" | "model";
  readonly at?: string;
  readonly earlier: Choices;
}

/**
 * Why a tool is inactive. `parked`: we deactivated it, and "on" wakes it. `dormant`: it was already asleep when we
 * masked it. `missing`: another extension took it away, and `sync` brings it back.
 */
export type Hold = "parked" | "dormant" | "missing";

interface Draft {
  /** By `persistKey`, oldest first. */
  choices: Map<string, Choice>;
  /** By `persistKey`, the last toggle, which is all that a pi-tool-masking copy knows of this session. */
  told: Map<string, boolean>;
  profile: ActiveProfile | undefined;
  /** Whether the user made the last change of profile, be it to none. */
  isProfileChosen: boolean;
  focus: Focus | undefined;
  /** A toolset id or `group:<name>`, for display alone. */
  focusLabel: string | undefined;
  rules: readonly ToolRule[];
  loans: Map<string, Loan>;
  /** It can name every tool, so it is copied only for an entry that changes it. */
  held: ReadonlyMap<string, Hold>;
  /** Built-ins' names whose last change was that we took them out. */
  withheld: readonly string[];
  /** The tools whose stored declarations the last request left out. */
  concealed: ReadonlySet<string>;
}

/** What a session's branch says. A toggle, a resume and `/tree` all get here through `extendLedger`. */
export type Ledger = {
  readonly [Field in keyof Draft]: Draft[Field] extends Map<infer K, infer V> ? ReadonlyMap<K, V> : Draft[Field];
};

export function emptyLedger(): Ledger {
  const maps = { choices: new Map(), told: new Map(), loans: new Map(), held: new Map() };
  return {
    ...maps,
    profile: undefined,
    isProfileChosen: false,
    focus: undefined,
    focusLabel: undefined,
    rules: [],
    withheld: [],
    concealed: new Set(),
  };
}

/** Returns the same ledger when no entry concerns it, so that callers can skip their work. */
export function extendLedger(ledger: Ledger, entries: readonly BranchEntry[]): Ledger {
  let draft: Draft | undefined;
  const edit = (): Draft => {
    draft ??= {
      ...ledger,
      choices: new Map(ledger.choices),
      told: new Map(ledger.told),
      loans: new Map(ledger.loans),
    };
    return draft;
  };
  let held: Map<string, Hold> | undefined;
  const editHeld = (): Map<string, Hold> => {
    held ??= new Map(ledger.held);
    edit().held = held;
    return held;
  };
  for (const entry of entries) {
    if (entry.type === "custom") applyCustomEntry(edit, editHeld, entry);
    else if (entry.type === "message" && (draft ?? ledger).loans.size > 0) {
      ageLoans(edit().loans, objectIn(entry.message));
    }
  }
  return draft ?? ledger;
}

function applyCustomEntry(
  edit: () => Draft,
  editHeld: () => Map<string, Hold>,
  { customType, data: stored, timestamp: at }: BranchEntry,
): void {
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
      const ruleFor = ruleReader(added);
      for (const tool of loans.keys()) if (ruleFor(tool)?.enabled === false) loans.delete(tool);
      break;
    }
    case ENTRY.profile:
      applyProfile(edit(), stored, at);
      break;
    case ENTRY.loans:
      applyLoanEntry(edit().loans, stored);
      break;
    case CONCEALED_ENTRY:
      edit().concealed = readConcealed(stored);
      break;
    case ENTRY.change:
    case ENTRY.held:
      applyHolds(edit(), editHeld, stored, customType === ENTRY.change);
      break;
    default: {
      // A persistKey can be any string, so the shape of the data is all that marks a choice.
      const { enabled, ...terms } = fieldsOf(CHOICE, stored);
      if (stored === null) {
        edit().told.delete(customType);
        applyChoice(edit(), customType, undefined);
      } else if (enabled !== undefined) {
        edit().told.set(customType, enabled);
        if (objectIn(stored).byProfile !== true)
          applyChoice(edit(), customType, { state: enabled ? "on" : "off", ...terms, at });
      }
    }
  }
}

function applyChoice({ choices, loans }: Draft, key: string, choice: Choice | undefined): void {
  choices.delete(key);
  if (choice) choices.set(key, choice);
  for (const loan of loans.values()) if (loan.key === key) loans.delete(loan.tool);
}

/** A model's profile lies over the default one, and gives way to it again. Any other change replaces the profile. */
function applyProfile(draft: Draft, stored: unknown, at: string | undefined): void {
  const { name, definition = {}, cause = "user" } = dataOf(ENTRY.profile, stored);
  const { profile } = draft;
  if (cause === "edit") {
    draft.profile = profile && { ...profile, definition };
    return;
  }
  let earlier: Choices = { choices: draft.choices, rules: draft.rules, profile };
  while (earlier.profile && !(cause === "model" && earlier.profile.cause === "default"))
    earlier = earlier.profile.earlier;
  // A profile with no `skills` leaves them as they are, both when it starts and when it ends.
  const ofSkills = withRules(skillRulesOf(profile?.definition.skills), draft.rules.filter(isSkillRule));
  if (profile && !profile.definition.skills)
    earlier = { ...earlier, rules: [...earlier.rules.filter((rule) => !isSkillRule(rule)), ...ofSkills] };
  const rules = definition.skills ? [] : ofSkills;
  const next: Choices =
    name === undefined ? earlier : { choices: new Map(), rules, profile: { name, definition, cause, at, earlier } };
  Object.assign(draft, next, { choices: new Map(next.choices), isProfileChosen: cause === "user" });
  if (name !== undefined || profile) draft.loans.clear();
}

function markOnDemand({ choices }: Draft, keys: readonly string[]): void {
  for (const key of keys) {
    const choice = choices.get(key);
    if (choice?.state === "on") choices.set(key, { ...choice, state: "auto" });
  }
}

function applyMode(draft: Draft, stored: unknown, at: string | undefined): void {
  const { mode, allowlist = [], scripts } = dataOf(ENTRY.mode, stored);
  draft.focus = mode === "allowlist" ? { allowlist, at, recorded: false, ...(scripts && { scripts }) } : undefined;
  if (draft.focus) draft.loans.clear();
}

function applyHolds(draft: Draft, editHeld: () => Map<string, Hold>, stored: unknown, closesCommit: boolean): void {
  const { released = [], removed = [], builtIn = [], dormant = [], missing = [] } = dataOf(ENTRY.held, stored);
  for (const tool of released) editHeld().delete(tool);
  for (const tool of removed) editHeld().set(tool, "parked");
  for (const tool of dormant) editHeld().set(tool, "dormant");
  for (const tool of missing) editHeld().set(tool, "missing");
  const back = new Set([...released, ...(draft.withheld.length > 0 ? (dataOf(ENTRY.change, stored).added ?? []) : [])]);
  draft.withheld = [
    ...draft.withheld.filter((name) => !back.has(name)),
    ...removed.filter((name) => BUILT_IN_NAMES.has(name) && !builtIn.includes(name)),
  ];
  if (closesCommit && draft.focus) draft.focus = { ...draft.focus, recorded: true };
}

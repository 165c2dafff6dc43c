import { Type } from "typebox";
import { fieldsOf, NAMES, type Shaped } from "../util/shape.ts";

/** A custom session entry that is yet to be written. */
export interface Entry {
  readonly customType: string;
  readonly data: unknown;
}

/** An entry of any type on a session's branch. */
export interface BranchEntry {
  readonly type: string;
  readonly timestamp?: string;
  readonly customType?: string;
  readonly data?: unknown;
  readonly message?: unknown;
}

/** docs/formats.md describes each. The first two are the masking protocol's. */
export const ENTRY = {
  mode: "toolset-resolution-mode",
  focusLabel: "tbox-focus-state",
  onDemand: "tbox-on-demand",
  toolRules: "tbox-tool-rules",
  loans: "tbox-loans",
  profile: "tbox-profile",
  fold: "tbox-fold",
  unfold: "tbox-unfold",
  clearing: "tbox-clearing",
  plea: "tbox-plea",
  slim: "tbox-slim",
  asked: "tbox-asked",
  altered: "tbox-altered",
  change: "tbox-change",
  held: "tbox-held",
  activated: "tbox-activated",
  neighbours: "tbox-neighbours",
  output: "tbox-output",
} as const;

/** The `command` of the change with which a session enters its default profile. */
export const SESSION_START = "The start of the session";

const TEXT = Type.String();
const STATE = Type.Enum(["on", "off", "auto"]);

/** A toggle under a toolset's `persistKey`, and a pin. A bulk command sets `keepBuiltIns`. */
export const CHOICE = Type.Object({ enabled: Type.Boolean(), keepBuiltIns: Type.Optional(Type.Boolean()) });
export const TOOL_RULE = Type.Object({
  pattern: TEXT,
  enabled: Type.Boolean(),
  /** For an enabled rule. Without it, the tool follows its toolset. */
  mode: Type.Optional(Type.Enum(["auto", "always"])),
  /** Only such a rule reaches a tool of Pi's own. Earlier releases stored names that had no effect on them. */
  builtIn: Type.Optional(Type.Boolean()),
});
const STATES = Type.Record(TEXT, STATE);
/** As the settings hold it, and a session its copy. */
export const PROFILE = Type.Partial(
  Type.Object({
    description: TEXT,
    toolsets: STATES,
    tools: STATES,
    skills: STATES,
    readOnly: Type.Boolean(),
    slim: Type.Boolean(),
    fold: Type.Boolean(),
    models: Type.Array(TEXT, { description: 'a list of "provider/id" patterns' }),
  }),
  { additionalProperties: false },
);

export const GRANT = Type.Object({
  tool: TEXT,
  /** The `persistKey` of its toolset: a newer toggle of that toolset ends the loan. */
  key: TEXT,
  reason: Type.Optional(TEXT),
  /** How many prompts it may go unused. */
  ttl: Type.Number(),
  pinned: Type.Optional(Type.Boolean()),
  /** A consent: the tool may be called through `toolbox`, and is not declared. */
  undeclared: Type.Optional(Type.Boolean()),
});

const SHAPES = {
  [ENTRY.mode]: Type.Object({ mode: TEXT, allowlist: NAMES, scripts: Type.Optional(Type.Boolean()) }),
  [ENTRY.focusLabel]: Type.Object({ unit: TEXT }),
  [ENTRY.onDemand]: Type.Object({ keys: NAMES }),
  [ENTRY.toolRules]: Type.Object({ rules: Type.Array(TOOL_RULE), reset: Type.Optional(Type.Boolean()) }),
  [ENTRY.loans]: Type.Partial(Type.Object({ granted: Type.Array(GRANT), ended: NAMES })),
  [ENTRY.profile]: Type.Object({
    /** Left out when the profile ends. */
    name: Type.Optional(TEXT),
    definition: Type.Optional(PROFILE),
    /** `edit` is the same profile with another definition. */
    cause: Type.Enum(["user", "default", "model", "edit"]),
  }),
  [ENTRY.fold]: Type.Object({
    /** `id` is the result's own entry, `note` what is sent in its place, and `chars` what that saves. */
    results: Type.Array(Type.Object({ id: TEXT, note: TEXT, chars: Type.Number() })),
    cause: Type.Enum(["saving", "expired", "model", "tools", "compaction", "window", "user"]),
  }),
  /** These results are whole again, and if `pinned` stay so. */
  [ENTRY.unfold]: Type.Object({ results: NAMES, pinned: Type.Boolean() }),
  /** Whether requests ask the provider to clear old results, or why they never will again. `doubted` is for one try. */
  [ENTRY.clearing]: Type.Object({ state: Type.Enum(["on", "off", "doubted", "refused", "cache"]) }),
  /** A request with our plea to drop stale reasoning was refused for no stated cause, so the next goes without. */
  [ENTRY.plea]: Type.Object({}),
  /** The characters that slim leaves out of each request from now on. The session holds the schemas whole. */
  [ENTRY.slim]: Type.Object({ chars: Type.Number({ minimum: 0 }) }),
  /** A dialog opened while these calls of the model's were running. */
  [ENTRY.asked]: Type.Object({ calls: NAMES }),
  /** By their entries, results that another extension changed in a request: before we saw them, after, or their calls. */
  [ENTRY.altered]: Type.Object({ results: NAMES, unseen: NAMES, calls: NAMES }),
  [ENTRY.change]: Type.Object({
    /** As a user would type it, with its slash, or the tool call that made the change. */
    command: TEXT,
    /** How many of the entries just before this one the commit wrote. Earlier ones are someone else's. */
    entries: Type.Number(),
    moved: Type.Array(Type.Object({ id: TEXT, from: STATE, to: STATE })),
    added: NAMES,
    removed: NAMES,
    /** The entries that take it back, where it changed something other than the tools. */
    inverse: Type.Optional(Type.Array(Type.Object({ customType: TEXT, data: Type.Unknown() }))),
    /** What it gave to every toolset that it did not name, as `all` and `solo` do: a state, or their defaults. */
    blanket: Type.Optional(Type.Union([STATE, Type.Literal("default")])),
    /** It took back the change before it. */
    undoes: Type.Optional(Type.Boolean()),
    /** Those of the removed that are Pi's own. */
    builtIn: Type.Optional(NAMES),
    /** Masked tools that were already asleep, which "on" must not wake. */
    dormant: NAMES,
  }),
  [ENTRY.held]: Type.Object({
    removed: NAMES,
    builtIn: Type.Optional(NAMES),
    dormant: NAMES,
    missing: NAMES,
    released: NAMES,
  }),
  [ENTRY.neighbours]: Type.Object({
    merges: Type.Optional(Type.Boolean()),
    forced: Type.Optional(Type.Enum(["before", "after", "own"])),
  }),
  [ENTRY.activated]: Type.Object({ feature: TEXT, tools: NAMES }),
  [ENTRY.output]: Type.Object({ command: TEXT, level: TEXT, text: TEXT, data: Type.Unknown() }),
};

export type EntryData<Name extends keyof typeof SHAPES> = Shaped<(typeof SHAPES)[Name]>;
export type Change = EntryData<typeof ENTRY.change>;
export type Move = Change["moved"][number];

export function ownEntry<Name extends keyof typeof SHAPES>(customType: Name, data: EntryData<Name>): Entry {
  return { customType, data: { v: 1, ...(data as object) } };
}

export function dataOf<Name extends keyof typeof SHAPES>(customType: Name, stored: unknown): Partial<EntryData<Name>> {
  return fieldsOf(SHAPES[customType], stored);
}

export function choiceEntry(persistKey: string, enabled: boolean, keepBuiltIns = false): Entry {
  return { customType: persistKey, data: keepBuiltIns ? { enabled, keepBuiltIns } : { enabled } };
}

/** Tells pi-tool-masking copies what a profile does to a toolset. To us it is no choice. */
export function echoEntry(persistKey: string, enabled: boolean): Entry {
  return { customType: persistKey, data: { enabled, byProfile: true } };
}

/** Withdraws a session choice, so that the pins decide again. */
export function tombstone(persistKey: string): Entry {
  return { customType: persistKey, data: null };
}

export function enterFocusEntries(unit: string, allowlist: readonly string[], scripts = false): Entry[] {
  return [
    { customType: ENTRY.focusLabel, data: { unit } },
    { customType: ENTRY.mode, data: { mode: "allowlist", allowlist, ...(scripts && { scripts }) } },
  ];
}

export function leaveFocusEntries(): Entry[] {
  return [
    { customType: ENTRY.focusLabel, data: { unit: null } },
    { customType: ENTRY.mode, data: { mode: "exclusion" } },
  ];
}

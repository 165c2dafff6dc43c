/** Pi only knows whether a tool is active. This says why one is not; docs/architecture.md describes each state. */
export type Standing = "dormant" | "awake" | "parked" | "remembered";

/** How a feature stands to a tool of Pi's that it needs. */
export type Claim = "none" | "shared" | "claimed" | "inherited";

/** By transition, the next state. A state that is not named stays as it is. */
type Table<State extends string> = Record<string, Partial<Record<State, State>>>;

export const TRANSITIONS = {
  seen: { dormant: "awake", remembered: "parked" },
  slept: { awake: "dormant", parked: "remembered" },
  held: { dormant: "remembered", awake: "parked" },
  strayed: { awake: "dormant" },
  confirmed: { remembered: "parked" },
  released: { parked: "awake", remembered: "dormant" },
} as const satisfies Table<Standing>;

export const CLAIM_TRANSITIONS = {
  wanted: { none: "shared", inherited: "claimed" },
  activated: { shared: "claimed" },
  dropped: { shared: "none", claimed: "none", inherited: "none" },
  replayed: { shared: "none", claimed: "inherited" },
  recorded: { none: "inherited" },
} as const satisfies Table<Claim>;

/** All that we know about each tool. Two sets hold the four standings, as tools must wake in the order they came. */
export interface ToolMemory {
  /** Awake or parked. */
  readonly expected: ReadonlySet<string>;
  /** Parked or remembered. */
  readonly held: ReadonlySet<string>;
  /** By feature, then by tool. */
  readonly claims: ReadonlyMap<string, ReadonlyMap<string, Claim>>;
  /** Other extensions are still in their `session_start`, and may yet put tools to sleep. */
  readonly isStarting: boolean;
}

export const NO_MEMORY: ToolMemory = { expected: new Set(), held: new Set(), claims: new Map(), isStarting: false };

export function standingOf({ expected, held }: ToolMemory, tool: string): Standing {
  if (held.has(tool)) return expected.has(tool) ? "parked" : "remembered";
  return expected.has(tool) ? "awake" : "dormant";
}

const isExpected = (standing: Standing): boolean => standing === "awake" || standing === "parked";
const isHeld = (standing: Standing): boolean => standing === "parked" || standing === "remembered";

type Steps<Rows> = readonly (readonly [transition: keyof Rows, tools: Iterable<string>])[];

/** Gives the same memory when no tool moves, so that callers can skip their work. */
export function moved(memory: ToolMemory, ...steps: Steps<typeof TRANSITIONS>): ToolMemory {
  const draft = { ...memory };
  for (const [transition, tools] of steps) {
    const row: Table<Standing>[string] = TRANSITIONS[transition];
    for (const tool of tools) {
      const last = standingOf(draft, tool);
      const next = row[last];
      if (next === undefined) continue;
      if (isExpected(next) !== isExpected(last)) draft.expected = toggled(draft.expected, memory.expected, tool);
      if (isHeld(next) !== isHeld(last)) draft.held = toggled(draft.held, memory.held, tool);
    }
  }
  return draft.expected === memory.expected && draft.held === memory.held ? memory : draft;
}

/** The `original` is copied at the first change, and that copy is changed from then on. */
function toggled(tools: ReadonlySet<string>, original: ReadonlySet<string>, tool: string): ReadonlySet<string> {
  const own = tools === original ? new Set(tools) : (tools as Set<string>);
  if (!own.delete(tool)) own.add(tool);
  return own;
}

export function claimed(memory: ToolMemory, feature: string, ...steps: Steps<typeof CLAIM_TRANSITIONS>): ToolMemory {
  const before = memory.claims.get(feature);
  const claims = new Map(before);
  for (const [transition, tools] of steps) {
    const row: Table<Claim>[string] = CLAIM_TRANSITIONS[transition];
    for (const tool of tools) claims.set(tool, row[claims.get(tool) ?? "none"] ?? claims.get(tool) ?? "none");
  }
  if (claims.entries().every(([tool, claim]) => claim === (before?.get(tool) ?? "none"))) return memory;
  return { ...memory, claims: new Map(memory.claims).set(feature, claims) };
}

export function claimsIn({ claims }: ToolMemory, feature: string, ...states: Claim[]): string[] {
  return [...(claims.get(feature) ?? [])].flatMap(([tool, claim]) => (states.includes(claim) ? tool : []));
}

// Reads a profile as states for toolsets and as rules for tools.
import { isPattern } from "../util/pattern.ts";
import type { Shaped } from "../util/shape.ts";
import { serverNamedBy } from "./adapter-servers.ts";
import type { Catalog } from "./catalog.ts";
import type { PROFILE } from "./entries.ts";
import { nameIndex } from "./names.ts";
import { withDependents, withRequirements } from "./requires.ts";
import { skillRulesOf } from "./skills.ts";
import type { ToolRule } from "./tool-rules.ts";
import type { Toolset, ToolsetState } from "./toolset.ts";
import { hasBuiltInsOn } from "./toolset.ts";

export type Profile = Shaped<typeof PROFILE>;

interface Say {
  readonly state: ToolsetState;
  readonly keepBuiltIns?: boolean;
  readonly isBlanket?: true;
}

export const PROFILE_FLAG = "tbox-profile";
/** The key of `toolsets` that stands for those which a profile does not name. */
export const OTHERS = "*";
export const READING_TOOLS = ["read", "grep", "find", "ls"];

interface Naming {
  readonly states: ReadonlyMap<Toolset, ToolsetState>;
  /** Keys that no toolset here answers to, and keys that several do. Of the second kind only "off" applies. */
  readonly missing: readonly string[];
  readonly ambiguous: readonly string[];
}

/** The toolsets that a profile names. An id beats a short name. */
export function namedIn({ known, toolsets: shown }: Catalog, { toolsets = {} }: Profile): Naming {
  const keys = Object.entries(toolsets).filter(([key]) => key !== OTHERS);
  const find = nameIndex(keys.length > 0 ? [...shown.values()] : []);
  const states = new Map<Toolset, ToolsetState>();
  const missing: string[] = [];
  const ambiguous: string[] = [];
  for (const [key, state] of keys.toSorted(([a], [b]) => Number(known.has(a)) - Number(known.has(b)))) {
    const exact = known.get(key);
    const found = exact ? [exact] : find(key.replace(/^\+/, ""));
    if (!found.some(({ id }) => shown.has(id))) missing.push(key);
    if (found.length > 1) ambiguous.push(key);
    for (const toolset of found.length === 1 || state === "off" ? found : []) states.set(toolset, state);
  }
  return { states, missing, ambiguous };
}

/** What a profile makes of a toolset, given the state below it, and whether a pin gave that. */
export function profileReader(
  catalog: Catalog,
  profile: Profile,
): (toolset: Toolset, below: Say, isPinned: boolean) => Say | undefined {
  const { states } = namedIn(catalog, profile);
  const having = (state: ToolsetState): string[] => [...states].flatMap(([{ id }, own]) => (own === state ? id : []));
  // Requirements and dependents follow, as they do a toggle.
  const forOn = withRequirements(catalog.known, having("on"));
  const forAuto = withRequirements(catalog.known, having("auto"));
  const without = withDependents(catalog.known, having("off"));
  const others = profile.toolsets?.[OTHERS];

  return (toolset, below, isPinned) => {
    const named = states.get(toolset);
    if (named) return { state: named };
    const needed = forOn.has(toolset.id) ? "on" : forAuto.has(toolset.id) ? "auto" : undefined;
    if (needed && (below.state === "off" || others === "off")) return { state: needed };
    if (without.has(toolset.id) && !needed) return { state: "off" };
    const canWait = below.state === "on" && !isPinned && !toolset.isScriptOnly && !toolset.isScripted;
    const lowers = others === "off" ? below.state !== "off" : others === "auto" && canWait;
    if (!others || !lowers || toolset.onlyStandsIn) return undefined;
    return { state: others, isBlanket: true, ...(hasBuiltInsOn(toolset, below) && { keepBuiltIns: true }) };
  };
}

/** Names come after patterns, and so win, whatever the order of the keys. */
export function profileRules({ tools = {}, skills, readOnly }: Profile): ToolRule[] {
  const reading = (readOnly ? READING_TOOLS : []).map((pattern) => ({ pattern, enabled: true, builtIn: true }));
  const breadth = (key: string): number => (isPattern(key) ? 2 : serverNamedBy(key) ? 1 : 0);
  const rules = Object.entries(tools).map(([pattern, state]): ToolRule => {
    const mode = state === "off" ? {} : ({ mode: state === "on" ? "always" : "auto" } as const);
    return { pattern, enabled: state !== "off", ...mode, ...(breadth(pattern) === 0 && { builtIn: true }) };
  });
  return [...reading, ...rules.sort((a, b) => breadth(b.pattern) - breadth(a.pattern)), ...skillRulesOf(skills)];
}

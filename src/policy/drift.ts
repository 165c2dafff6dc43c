import { isWaiting } from "./concealed.ts";
import { isLent } from "./loans.ts";
import { decisionOf, type Policy } from "./resolve.ts";
import { isDeclarable } from "./tool.ts";
import type { Toolset, ToolsetState } from "./toolset.ts";

/** The policy, beside what Pi really has active. */
export interface LiveState extends Policy {
  /** Pi's active set, in its order. */
  readonly enabled: ReadonlySet<string>;
  /** Those of them that the model is offered: all but the ones that wait on demand. */
  readonly active: ReadonlySet<string>;
  /** Tools that should be active unless masked. Other inactive ones are dormant. */
  readonly expected: ReadonlySet<string>;
  /** Whether Pi's `--tools` or `--exclude-tools` keeps a name from ever being active. */
  readonly isExcluded: (tool: string) => boolean;
  readonly toolFlags: ToolFlags;
}

/** The two sets of a live state, from Pi's active tools. */
export function activeSets(
  policy: Pick<Policy, "masked">,
  names: readonly string[],
): Pick<LiveState, "enabled" | "active"> {
  const enabled = new Set(names);
  const offered = names.filter((name) => !isWaiting(policy, name));
  return { enabled, active: offered.length === names.length ? enabled : new Set(offered) };
}

export type ToolState =
  | "active"
  | "borrowed"
  /** Masked by its toolset or by a tool rule. */
  | "off"
  | "on-demand"
  /** Undeclared, but within reach of scripts and `tool_search`. */
  | "scripts"
  | "dormant"
  /** Another extension took it away. */
  | "missing"
  | "excluded";

export function toolState(
  { catalog, ledger, masked, onDemand, enabled, active, expected, isExcluded }: LiveState,
  name: string,
): ToolState {
  const mask = masked.get(name);
  if (mask === "toolset" || mask === "rule") return "off";
  if (!mask && active.has(name)) return isLent(ledger.loans, name) ? "borrowed" : "active";
  const tool = catalog.tools.get(name);
  if (tool && !isDeclarable(tool)) return "scripts";
  if (isExcluded(name)) return "excluded";
  if (enabled.has(name)) return "on-demand";
  if (!expected.has(name) || !(catalog.ownerOf.has(name) || onDemand.has(name))) return "dormant";
  return "missing";
}

export interface Drift {
  readonly id: string;
  readonly intent: ToolsetState;
  /** Should be active and are not. */
  readonly missing: readonly string[];
  /** Should not be active and are. */
  readonly leaked: readonly string[];
}

function driftOf(live: LiveState, toolset: Toolset): Drift | undefined {
  const { state: intent, tier } = decisionOf(live, toolset);
  // What `--tools` keeps out contradicts only a choice that the user made.
  const chosenOn = intent === "on" && tier !== "default";
  const missing: string[] = [];
  const leaked: string[] = [];
  for (const name of toolset.tools) {
    const state = toolState(live, name);
    if (state === "active" || state === "borrowed") continue;
    if (state === "missing" || (state === "excluded" && chosenOn)) missing.push(name);
    if (live.active.has(name)) leaked.push(name);
  }
  return missing.length + leaked.length > 0 ? { id: toolset.id, intent, missing, leaked } : undefined;
}

export function findDrift(live: LiveState): Drift[] {
  return [...live.catalog.toolsets.values()].flatMap((toolset) => driftOf(live, toolset) ?? []);
}

/** Pi's `--tools` and `--exclude-tools`. It registers nothing that they keep out, and does not say whose it was. */
export interface ToolFlags {
  readonly hasAllowlist: boolean;
  readonly excluded: readonly string[];
}

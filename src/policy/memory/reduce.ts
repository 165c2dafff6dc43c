import { registeredTool } from "../catalog.ts";
import type { Hold } from "../ledger.ts";
import { decisionOf, type Policy } from "../resolve.ts";
import { TOOLBOX_TOOL } from "../tool.ts";
import type { Toolset } from "../toolset.ts";
import { hasAnchor, isDeclarableHere } from "./queries.ts";
import { claimed, moved, type ToolMemory } from "./states.ts";

export type MemoryEvent =
  /** Pi's active set holds these. */
  | { readonly type: "sawActive"; readonly tools: readonly string[] }
  /** Their own extension moved these. */
  | { readonly type: "ownerWrote"; readonly slept: readonly string[]; readonly woken: readonly string[] }
  /** Our `session_start`, the end of everyone's, and `/tree`. `awake` is what Pi replayed from the last request. */
  | {
      readonly type: "started" | "allStarted" | "restored";
      readonly policy: Policy;
      readonly awake: ReadonlySet<string>;
    }
  | { readonly type: "leftBranch"; readonly policy: Policy }
  /** `byUser` marks a commit, as opposed to undoing what another extension re-added. */
  | { readonly type: "wrote"; readonly policy: Policy; readonly removed: readonly string[]; readonly byUser: boolean }
  | {
      readonly type: "featureWrote";
      readonly feature: string;
      readonly wanted: readonly string[];
      readonly activated: readonly string[];
    }
  /** The branch says that a feature activated these. */
  | { readonly type: "featureRestored"; readonly feature: string; readonly recorded: readonly string[] };

/** The only way in which what we know about a tool changes. */
export function reduce(memory: ToolMemory, event: MemoryEvent): ToolMemory {
  switch (event.type) {
    case "sawActive":
      return moved(memory, ["seen", event.tools]);
    case "ownerWrote":
      return moved(memory, ["slept", event.slept], ["held", event.woken]);
    case "started":
      return restored({ ...memory, isStarting: true }, event.policy, event.awake);
    case "allStarted":
      return {
        ...(hasAnchor(event.policy) ? memory : expectOnly(memory, event.policy, event.awake)),
        isStarting: false,
      };
    case "restored":
      return restored(memory, event.policy, event.awake);
    case "leftBranch":
      return moved(memory, ["released", memory.held.values().filter((name) => isSettled(event.policy, name))]);
    case "wrote":
      return wrote(memory, event.policy, event.removed, event.byUser);
    case "featureWrote": {
      const { feature, wanted, activated } = event;
      const dropped = [...(memory.claims.get(feature)?.keys() ?? [])].filter((name) => !wanted.includes(name));
      return claimed(memory, feature, ["dropped", dropped], ["wanted", wanted], ["activated", activated]);
    }
    case "featureRestored": {
      const known = memory.claims.get(event.feature)?.keys() ?? [];
      return claimed(memory, event.feature, ["replayed", known], ["recorded", event.recorded]);
    }
  }
}

function restored(memory: ToolMemory, policy: Policy, awake: ReadonlySet<string>): ToolMemory {
  const toolsets = [...policy.catalog.toolsets.values()];
  // With no anchor we saw nothing of the loadout before now, so no member can be known to be dormant.
  const unseen = hasAnchor(policy) ? [] : toolsets.flatMap(({ isAuthored, tools }) => (isAuthored ? tools : []));
  return moved(
    expectOnly(moved(memory, ["seen", unseen]), policy, awake),
    ["held", policy.catalog.internalTools.has(TOOLBOX_TOOL) ? [TOOLBOX_TOOL] : []],
    ["held", heldAs(policy, "parked")],
    ["held", toolsets.flatMap((toolset) => (switchedOffUnrecorded(policy, toolset) ? toolset.tools : []))],
  );
}

/** Takes every other tool for dormant, but those that masking copies keep active and those known to be missing. */
function expectOnly(memory: ToolMemory, policy: Policy, awake: ReadonlySet<string>): ToolMemory {
  const isAsleep = (name: string): boolean => !awake.has(name) && !policy.catalog.ownerOf.get(name)?.isAuthored;
  return moved(memory, ["slept", memory.expected.values().filter(isAsleep)], ["seen", heldAs(policy, "missing")]);
}

function wrote(memory: ToolMemory, policy: Policy, removed: readonly string[], byUser: boolean): ToolMemory {
  const { catalog, ledger, masked } = policy;
  const { held = [], strayed = [] } = Object.groupBy(removed, (name) =>
    byUser || (ledger.held.get(name) !== "dormant" && isDeclarableHere(policy, name)) ? "held" : "strayed",
  );
  const wakesWhole = (name: string): boolean =>
    name === TOOLBOX_TOOL ||
    (masked.get(name) !== "rule" && catalog.ownerOf.get(name)?.isAuthored === true && isDeclarableHere(policy, name));
  const next = moved(memory, ["held", held], ["strayed", strayed], ["held", [...masked.keys()].filter(wakesWhole)]);
  const registered = [...next.held].filter((name) => registeredTool(catalog, name));
  return moved(next, ["confirmed", registered], ["released", registered.filter((name) => !masked.has(name))]);
}

/** A tool that was awake on the branch we left may be dormant on this one, which Pi's replay and the holds know. */
function isSettled({ catalog, ledger, masked }: Policy, name: string): boolean {
  const hold = ledger.held.get(name);
  return (
    catalog.ownerOf.get(name)?.mayBeDormant === true && (hold === undefined ? !masked.has(name) : hold !== "parked")
  );
}

function heldAs({ ledger }: Policy, hold: Hold): string[] {
  return [...ledger.held.keys()].filter((name) => ledger.held.get(name) === hold);
}

/** pi-tbox notes no tool names, so turning on what it switched off wakes every member. */
function switchedOffUnrecorded(policy: Policy, toolset: Toolset): boolean {
  const { ledger } = policy;
  const { state, tier } = decisionOf(policy, toolset);
  const byEntry = tier === "session" || (tier === "focus" && !ledger.focus?.recorded);
  const automatic = Boolean(toolset.connects || toolset.mayBeDormant);
  return automatic && state === "off" && byEntry && !toolset.tools.some((name) => ledger.held.has(name));
}

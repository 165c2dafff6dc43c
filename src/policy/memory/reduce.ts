import { registeredTool } from "../catalog.ts";
import { isOff, isWaiting } from "../concealed.ts";
import type { Hold } from "../ledger.ts";
import { decisionOf, type Policy } from "../resolve.ts";
import { TOOLBOX_TOOL } from "../tool.ts";
import type { Toolset } from "../toolset.ts";
import { hasAnchor, isDeclarableHere } from "./queries.ts";
import { claimed, moved, type ToolMemory } from "./states.ts";

type Names = readonly string[];

export type MemoryEvent = Readonly<
  | { type: "sawActive"; tools: Names }
  /** Their own extension moved these. */
  | { type: "ownerWrote"; slept: Names; woken: Names }
  /** Our `session_start`, the end of everyone's, and `/tree`. `awake` is what Pi replayed from the last request. */
  | { type: "started" | "allStarted" | "restored"; policy: Policy; awake: ReadonlySet<string> }
  | { type: "leftBranch"; policy: Policy }
  /** `byUser` marks a commit, as opposed to undoing what another extension re-added. */
  | { type: "wrote"; policy: Policy; removed: Names; byUser: boolean }
  | { type: "featureWrote"; feature: string; wanted: Names; activated: Names }
  /** The branch says that a feature activated these. */
  | { type: "featureRestored"; feature: string; recorded: Names }
>;

/** The only way in which what we know about a tool changes. */
export function reduce(memory: ToolMemory, event: MemoryEvent): ToolMemory {
  switch (event.type) {
    case "sawActive":
      return moved(memory, ["seen", event.tools.filter((name) => !memory.expected.has(name))]);
    case "ownerWrote":
      return moved(memory, ["slept", event.slept], ["held", event.woken]);
    case "started":
      return restored({ ...memory, isStarting: true }, event.policy, event.awake);
    case "allStarted": {
      const settled = hasAnchor(event.policy) ? memory : expectOnly(memory, event.policy, event.awake);
      return { ...settled, isStarting: false };
    }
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
  const unrecorded = toolsets.filter((toolset) => switchedOffUnrecorded(policy, toolset));
  // A change lists what it put on demand among the removed tools, although those stay active.
  const parked = heldAs(policy, "parked").filter((name) => !(isWaiting(policy, name) && awake.has(name)));
  return moved(
    expectOnly(moved(memory, ["seen", unseen]), policy, awake),
    ["held", policy.catalog.internalTools.has(TOOLBOX_TOOL) ? [TOOLBOX_TOOL] : []],
    ["held", parked],
    ["held", unrecorded.flatMap(({ tools }) => tools.filter((name) => isDeclarableHere(policy, name)))],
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
  const taken = moved(memory, ["held", held], ["strayed", strayed]);
  const unheld = [...masked.keys()].filter((name) => !taken.held.has(name) && isOff(policy, name) && wakesWhole(name));
  const next = moved(taken, ["held", unheld]);
  const allHeld = [...next.held];
  return moved(
    next,
    ["confirmed", allHeld.filter((name) => !next.expected.has(name) && registeredTool(catalog, name))],
    ["released", allHeld.filter((name) => !isOff(policy, name) && registeredTool(catalog, name))],
  );
}

/** A tool that was awake on the branch we left may be dormant on this one, which Pi's replay and the holds know. */
function isSettled(policy: Policy, name: string): boolean {
  const { catalog, ledger } = policy;
  const hold = ledger.held.get(name);
  if (!catalog.ownerOf.get(name)?.mayBeDormant) return false;
  return hold === undefined ? !isOff(policy, name) : hold !== "parked";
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

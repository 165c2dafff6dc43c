import { registeredTool } from "./catalog.ts";
import type { Plan } from "./plan.ts";
import { decisionOf, type Policy } from "./resolve.ts";
import { isDeclarable, TOOLBOX_TOOL } from "./tool.ts";
import type { Toolset } from "./toolset.ts";

/** How what we hold differs from what the branch records. */
export interface HoldChanges {
  readonly removed: string[];
  readonly dormant: string[];
  readonly missing: string[];
  readonly released: string[];
}

/**
 * Pi only knows that a tool is inactive. This remembers why: we parked it, so "on" wakes it; another
 * extension took an expected tool away, which is drift; or neither, and then it is dormant and left alone.
 */
export class ToolMemory {
  /** In the order in which they were active. */
  readonly #parked = new Set<string>();
  readonly #expected = new Set<string>();

  get expected(): ReadonlySet<string> {
    return this.#expected;
  }

  sawActive(names: Iterable<string>): void {
    for (const name of names) this.#expected.add(name);
  }

  ownerDeactivated(name: string): void {
    this.#expected.delete(name);
  }

  /** A masked tool that its owner no longer keeps asleep comes back with "on", and can be borrowed. */
  ownerWoke(name: string): void {
    this.#parked.add(name);
  }

  /**
   * Takes every other tool for dormant, but those of declared toolsets, which masking copies keep active,
   * and those that the branch knows to be missing.
   */
  expectOnly({ catalog, ledger }: Policy, awake: ReadonlySet<string>): void {
    for (const name of this.#expected) {
      if (!awake.has(name) && catalog.ownerOf.get(name)?.kind !== "declared") this.#expected.delete(name);
    }
    for (const [name, hold] of ledger.held) if (hold === "missing") this.#expected.add(name);
  }

  /** At a session's start and after `/tree`. `awake` is what Pi made active from the branch's last request. */
  restore(policy: Policy, awake: ReadonlySet<string>): void {
    this.expectOnly(policy, awake);
    if (policy.catalog.internalTools.has(TOOLBOX_TOOL)) this.#parked.add(TOOLBOX_TOOL);
    for (const [name, hold] of policy.ledger.held) if (hold === "parked") this.#parked.add(name);
    for (const toolset of policy.catalog.toolsets.values()) {
      if (!switchedOffUnrecorded(policy, toolset)) continue;
      for (const name of toolset.tools) this.#parked.add(name);
    }
  }

  /** A tool that was awake on the branch we left may be dormant on this one, which Pi's replay and the holds know. */
  leaveBranch({ catalog, ledger, masked }: Policy): void {
    for (const name of this.#parked) {
      const owner = catalog.ownerOf.get(name);
      const hold = ledger.held.get(name);
      const isSettled = hold === undefined ? !masked.has(name) : hold !== "parked";
      if (owner && owner.mayBeDormant === true && isSettled) this.#parked.delete(name);
    }
  }

  /** Whether the tool's owner may still put it to sleep, as far as we know. */
  isUndecided({ catalog, ledger }: Policy, name: string): boolean {
    const owner = catalog.ownerOf.get(name);
    return owner !== undefined && owner.mayBeDormant === true && !this.#parked.has(name) && !ledger.held.has(name);
  }

  /** The inactive tools that the policy wants back. On is not forced, so drift counts only if asked for. */
  toWake(policy: Policy, active: ReadonlySet<string>, repair: Plan["repair"]): string[] {
    const { catalog, masked } = policy;
    const repaired =
      repair === "all" ? [...this.#expected] : (repair ?? []).flatMap((id) => this.#expectedOf(policy, id));
    const wanted = repaired.filter((name) => catalog.ownerOf.has(name) || name === TOOLBOX_TOOL);
    return [...new Set([...this.#parked, ...wanted.filter((name) => isDeclarableHere(policy, name))])].filter(
      (name) => !active.has(name) && !masked.has(name) && isActivatable(policy, name),
    );
  }

  /** Notes a write. `byUser` marks a commit, as opposed to undoing what another extension re-added. */
  wrote(policy: Policy, removed: readonly string[], byUser: boolean): void {
    const { catalog, ledger, masked } = policy;
    for (const name of removed) {
      const wasAwake = byUser || (ledger.held.get(name) !== "dormant" && isDeclarableHere(policy, name));
      if (wasAwake) this.#parked.add(name);
      else if (!this.#parked.has(name)) this.#expected.delete(name);
    }
    for (const [name, mask] of masked) {
      const wakesWhole = mask !== "rule" && catalog.ownerOf.get(name)?.isAuthored;
      if (name === TOOLBOX_TOOL || (wakesWhole && isDeclarableHere(policy, name))) this.#parked.add(name);
    }
    for (const name of this.#parked) {
      if (!catalog.tools.has(name) && !catalog.internalTools.has(name)) continue;
      this.#expected.add(name);
      if (!masked.has(name)) this.#parked.delete(name);
    }
  }

  unrecorded(policy: Policy, active: ReadonlySet<string>): HoldChanges {
    const { catalog, ledger, masked } = policy;
    const isMissing = (name: string): boolean => {
      if (active.has(name) || masked.has(name) || !this.#expected.has(name)) return false;
      const kind = catalog.ownerOf.get(name)?.kind;
      return kind !== undefined && kind !== "declared" && isDeclarableHere(policy, name);
    };
    const removed = [...this.#parked].filter((name) => {
      const kind = catalog.ownerOf.get(name)?.kind;
      return kind !== undefined && kind !== "declared" && ledger.held.get(name) !== "parked";
    });
    const dormant = [...masked.keys()].filter((name) => {
      const owner = catalog.ownerOf.get(name);
      return owner && owner.mayBeDormant === true && !this.#expected.has(name) && ledger.held.get(name) !== "dormant";
    });
    const missing = [...this.#expected].filter((name) => isMissing(name) && ledger.held.get(name) !== "missing");
    const released = [...ledger.held.keys()].filter(
      (name) => catalog.tools.has(name) && !masked.has(name) && !isMissing(name),
    );
    return { removed, dormant, missing, released };
  }

  #expectedOf({ catalog }: Policy, id: string): string[] {
    return catalog.toolsets.get(id)?.tools.filter((name) => this.#expected.has(name)) ?? [];
  }
}

/** A command tool stays in the catalog while it is hidden, and Pi will not activate it then. */
function isActivatable({ catalog }: Policy, name: string): boolean {
  const tool = registeredTool(catalog, name);
  return tool !== undefined && tool.exposure !== "hidden";
}

function isDeclarableHere({ catalog }: Policy, name: string): boolean {
  const tool = registeredTool(catalog, name);
  return tool !== undefined && isDeclarable(tool);
}

/** pi-tbox notes no tool names, so turning on what it switched off wakes every member. */
function switchedOffUnrecorded(policy: Policy, toolset: Toolset): boolean {
  const { ledger } = policy;
  const { state, tier } = decisionOf(policy, toolset);
  const byEntry = tier === "session" || (tier === "focus" && !ledger.focus?.recorded);
  const automatic = Boolean(toolset.connects || toolset.mayBeDormant);
  return automatic && state === "off" && byEntry && !toolset.tools.some((name) => ledger.held.has(name));
}

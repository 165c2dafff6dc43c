import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isWaiting } from "../policy/concealed.ts";
import { hasAnchor, mayStay, toWake } from "../policy/memory/queries.ts";
import { type MemoryEvent, reduce } from "../policy/memory/reduce.ts";
import { NO_MEMORY, type ToolMemory } from "../policy/memory/states.ts";
import type { Plan } from "../policy/plan.ts";
import type { Policy } from "../policy/resolve.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import { sameItems } from "../util/lists.ts";

/** One write to Pi's active set, as read back. */
export interface Alignment {
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** Names that Pi would not activate, or would not let go of. */
  readonly refused: readonly string[];
}

/** Holds what we know about each tool, and is the only code that writes Pi's active set. */
export class Writer {
  readonly #pi: ExtensionAPI;
  #memory = NO_MEMORY;
  #lastActive: readonly string[] = [];
  #seen: { readonly tools: readonly string[]; readonly expected: ToolMemory["expected"] } | undefined;
  #writing: { readonly policy: Policy | undefined } | undefined;
  /** The active tools that waited on demand at our last write. */
  #waiting: readonly string[] = [];

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  get memory(): ToolMemory {
    return this.#memory;
  }

  /** Also while Pi is in the middle of a change, when it still reports the set before. */
  get lastActive(): readonly string[] {
    return this.#lastActive;
  }

  /** The policy of the write in progress, whose entries are not on the branch yet. */
  get pending(): Policy | undefined {
    return this.#writing?.policy;
  }

  dispatch(event: MemoryEvent): void {
    this.#memory = reduce(this.#memory, event);
  }

  active(): string[] {
    return this.#pi.getActiveTools();
  }

  set(names: readonly string[], policy?: Policy): void {
    this.#writing = { policy };
    try {
      this.#pi.setActiveTools([...names]);
    } finally {
      this.#writing = undefined;
      this.#lastActive = this.active();
    }
  }

  /** Brings the set in line with a policy, in at most one write. If Pi throws, the set is put back as it was. */
  align(policy: Policy, repair: Plan["repair"]): Alignment {
    const before = this.active();
    this.#see(before);
    const { kept = [], leaving = [] } = Object.groupBy(before, (name) =>
      mayStay(this.#memory, policy, name) ? "kept" : "leaving",
    );
    const waking = toWake(this.#memory, policy, new Set(before), repair);
    const anchor = hasAnchor(policy) && !before.includes(ANCHOR_TOOL) ? [ANCHOR_TOOL] : [];
    const wanted = [...kept, ...waking];
    const waiting = wanted.filter((name) => isWaiting(policy, name));
    // Even a write of the same set makes Pi build its prompt again, without the lines of the tools that now wait.
    if (leaving.length + waking.length + anchor.length === 0 && sameItems(waiting, this.#waiting))
      return { added: [], removed: [], refused: [] };
    try {
      this.set([...wanted, ...anchor], policy);
      this.#waiting = waiting;
    } catch (error) {
      this.set(before);
      throw error;
    }
    if (sameItems(this.#lastActive, [...wanted, ...anchor])) return { added: waking, removed: leaving, refused: [] };
    const after = new Set(this.#lastActive);
    return {
      added: waking.filter((name) => after.has(name)),
      removed: leaving.filter((name) => !after.has(name)),
      refused: [...wanted.filter((name) => !after.has(name)), ...leaving.filter((name) => after.has(name))],
    };
  }

  /** For each change of the set. If it is not ours, gives the set that it replaces. */
  notice(active: string[]): readonly string[] | undefined {
    const before = this.#lastActive;
    this.#lastActive = active;
    this.#see(active);
    return this.#writing || sameItems(before, active) ? undefined : before;
  }

  /** Pi shows the same set at every request, and it says nothing new for as long as we expect the same tools. */
  #see(tools: readonly string[]): void {
    if (this.#seen?.expected === this.#memory.expected && sameItems(this.#seen.tools, tools)) return;
    this.dispatch({ type: "sawActive", tools });
    this.#seen = { tools, expected: this.#memory.expected };
  }
}

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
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
  #writing: { readonly policy: Policy | undefined } | undefined;
  /** Tools that Pi has active only while `toolbox` runs them, with the number of such calls. Nothing else sees them. */
  readonly #visits = new Map<string, number>();
  #visitors: ReadonlySet<string> = new Set();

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
    return this.#withoutVisitors(this.#pi.getActiveTools());
  }

  set(names: readonly string[], policy?: Policy): void {
    this.#writing = { policy };
    this.#visitors = new Set(this.#visits.keys().filter((name) => !names.includes(name)));
    try {
      this.#pi.setActiveTools([...names, ...this.#visitors]);
    } finally {
      this.#writing = undefined;
      this.#lastActive = this.active();
    }
  }

  /** Pi runs only active tools. It fixes a request's tools after the turn's calls, so no request sees these. */
  async whileActive<Result>(names: readonly string[], run: () => Promise<Result>): Promise<Result> {
    const count = (step: number): void => {
      for (const name of names) {
        const visits = (this.#visits.get(name) ?? 0) + step;
        if (visits > 0) this.#visits.set(name, visits);
        else this.#visits.delete(name);
      }
      if (names.length > 0) this.set(this.active());
    };
    try {
      count(1);
      return await run();
    } finally {
      count(-1);
    }
  }

  /** Brings the set in line with a policy, in at most one write. If Pi throws, the set is put back as it was. */
  align(policy: Policy, repair: Plan["repair"]): Alignment {
    const before = this.active();
    this.dispatch({ type: "sawActive", tools: before });
    const { kept = [], leaving = [] } = Object.groupBy(before, (name) =>
      mayStay(this.#memory, policy, name) ? "kept" : "leaving",
    );
    const waking = toWake(this.#memory, policy, new Set(before), repair);
    const anchor = hasAnchor(policy) && !before.includes(ANCHOR_TOOL) ? [ANCHOR_TOOL] : [];
    if (leaving.length + waking.length + anchor.length === 0) return { added: [], removed: [], refused: [] };
    try {
      this.set([...kept, ...waking, ...anchor], policy);
    } catch (error) {
      this.set(before);
      throw error;
    }
    const after = new Set(this.#lastActive);
    return {
      added: waking.filter((name) => after.has(name)),
      removed: leaving.filter((name) => !after.has(name)),
      refused: [
        ...[...kept, ...waking].filter((name) => !after.has(name)),
        ...leaving.filter((name) => after.has(name)),
      ],
    };
  }

  /** For each change of the set. If it is not ours, gives the set that it replaces. */
  notice(active: string[]): readonly string[] | undefined {
    const [before, after] = [this.#lastActive, this.#withoutVisitors(active)];
    this.#lastActive = after;
    this.dispatch({ type: "sawActive", tools: after });
    return this.#writing || sameItems(before, after) ? undefined : before;
  }

  #withoutVisitors(names: string[]): string[] {
    return this.#visitors.size === 0 ? names : names.filter((name) => !this.#visitors.has(name));
  }
}

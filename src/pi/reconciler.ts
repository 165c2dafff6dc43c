import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { ENTRY, ownEntry } from "../policy/entries.ts";
import type { Plan } from "../policy/plan.ts";
import type { Policy } from "../policy/resolve.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import type { HoldChanges, ToolMemory } from "../policy/tool-memory.ts";
import { sameItems } from "../util/same-items.ts";
import type { EarlyWrites } from "./early-writes.ts";
import { mirrorFocus } from "./masking/mirror.ts";
import type { PolicyReader } from "./policy-reader.ts";
import { toolsInTranscript } from "./request/last-request.ts";
import { isCalledBy } from "./workarounds/caller.ts";
import { flaggedChoice } from "./workarounds/tool-flags.ts";

/** One write to Pi's active set, as read back. */
export interface Alignment {
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** Names that Pi would not activate, or would not let go of. */
  readonly refused: readonly string[];
}

/** Keeps Pi's active set in line with one session's policy. */
export class Reconciler {
  readonly reader: PolicyReader;
  readonly memory: ToolMemory;
  readonly #pi: ExtensionAPI;
  readonly #publish: (policy: Policy) => void;
  #lastActive: readonly string[] = [];
  /** The policy of the write in progress, whose entries are not on the branch yet. */
  #writing: Policy | undefined;
  #starting = true;
  /** The policy for which the active set needed no write. It needs none until either of them changes. */
  #alignedWith: Policy | undefined;
  #unrecorded: HoldChanges | undefined;

  constructor(pi: ExtensionAPI, reader: PolicyReader, memory: ToolMemory, publish: (policy: Policy) => void) {
    this.#pi = pi;
    this.reader = reader;
    this.memory = memory;
    this.#publish = publish;
  }

  get isWriting(): boolean {
    return this.#writing !== undefined;
  }

  policy(): Policy {
    return this.#writing ?? this.reader.read();
  }

  start(early: EarlyWrites): void {
    const slept = new Set(early.byOwners(this.policy().catalog));
    const inactive = this.memory.expected.difference(new Set(this.#pi.getActiveTools())).difference(slept);
    // What Pi's replay does not explain, an extension that started before us took away.
    const replayed = inactive.size > 0 ? toolsInTranscript(this.reader.ctx) : undefined;
    const taken = [...inactive].filter((name) => (replayed?.has(name) ?? true) && flaggedChoice(name, false) !== false);
    this.restore(new Set(taken));
  }

  /** At the session's start and after `/tree`. `taken` are inactive, yet not dormant. */
  restore(taken: ReadonlySet<string> = new Set()): void {
    const policy = this.policy();
    // With no anchor we saw nothing of the loadout before now, so no member can be known to be dormant.
    if (!policy.catalog.internalTools.has(ANCHOR_TOOL)) {
      for (const { kind, tools } of policy.catalog.toolsets.values())
        if (kind === "declared") this.memory.sawActive(tools);
    }
    this.#alignedWith = undefined;
    this.memory.restore(policy, new Set(this.#pi.getActiveTools()).union(taken));
    this.reconcile();
  }

  /** Every extension has had its `session_start`, so whatever an owner meant to put to sleep now is. */
  finishStarting(): void {
    if (!this.#starting) return;
    this.#starting = false;
    const policy = this.policy();
    const anchored = policy.catalog.internalTools.has(ANCHOR_TOOL);
    if (!anchored) this.memory.expectOnly(policy, new Set(this.#pi.getActiveTools()));
    this.reconcile();
  }

  /** Gives the policy that it went by. */
  reconcile(): Policy {
    if (this.#writing) return this.#writing;
    const policy = this.policy();
    // Not left to `session_tree`: a refresh can come between Pi's replay and that event.
    if (this.reader.takeBranchChange() && toolsInTranscript(this.reader.ctx)) this.memory.leaveBranch(policy);
    if (!this.reader.parentPid) {
      mirrorFocus(policy.ledger.focus);
      if (this.#alignedWith !== policy || !sameItems(this.#pi.getActiveTools(), this.#lastActive)) this.#align(policy);
    }
    this.#publish(policy);
    return policy;
  }

  #align(policy: Policy): void {
    const alignment = this.write(policy, policy.ledger.focus && "all");
    this.remember(policy, alignment, false);
    this.#unrecorded = undefined;
    const { added, removed, refused } = alignment;
    const isQuiet = added.length + removed.length + refused.length === 0;
    this.#alignedWith = isQuiet && !this.#starting ? policy : undefined;
  }

  /** At most one `setActiveTools`. If Pi throws, the set is put back as it was. */
  write(policy: Policy, repair: Plan["repair"]): Alignment {
    const before = this.#pi.getActiveTools();
    this.memory.sawActive(before);
    const stays = (name: string): boolean =>
      !policy.masked.has(name) || (this.#starting && this.memory.isUndecided(policy, name));
    const kept = before.filter(stays);
    const waking = this.memory.toWake(policy, new Set(before), repair);
    const lostAnchor = policy.catalog.internalTools.has(ANCHOR_TOOL) && !before.includes(ANCHOR_TOOL);
    if (kept.length === before.length && waking.length === 0 && !lostAnchor) {
      this.#lastActive = before;
      return { added: [], removed: [], refused: [] };
    }
    try {
      this.setActive(policy, [...kept, ...waking, ...(lostAnchor ? [ANCHOR_TOOL] : [])]);
    } catch (error) {
      this.setActive(this.policy(), before);
      throw error;
    }
    const after = new Set(this.#lastActive);
    const leaving = before.filter((name) => !stays(name));
    return {
      added: waking.filter((name) => after.has(name)),
      removed: leaving.filter((name) => !after.has(name)),
      refused: [
        ...[...kept, ...waking].filter((name) => !after.has(name)),
        ...leaving.filter((name) => after.has(name)),
      ],
    };
  }

  setActive(policy: Policy, names: readonly string[]): void {
    this.#writing = policy;
    this.#alignedWith = undefined;
    try {
      this.#pi.setActiveTools([...names]);
    } finally {
      this.#writing = undefined;
      this.#lastActive = this.#pi.getActiveTools();
    }
  }

  remember(policy: Policy, { removed }: Alignment, byUser: boolean): void {
    this.memory.wrote(policy, removed, byUser);
  }

  /** Called inside someone else's change of the active set, while the stack still shows who is making it. */
  noticeForeignWrite(active: readonly string[]): void {
    if (sameItems(active, this.#lastActive)) return;
    this.#alignedWith = undefined;
    const [before, after] = [new Set(this.#lastActive), new Set(active)];
    this.#lastActive = active;
    const { catalog, ledger } = this.policy();
    const woken = this.#starting
      ? []
      : active.filter((name) => !before.has(name) && ledger.held.get(name) === "dormant");
    const moved = [...before.difference(after), ...woken];
    if (moved.length === 0) return;
    const isCaller = isCalledBy();
    for (const name of moved) {
      const tool = catalog.tools.get(name);
      if (!tool || catalog.ownerOf.get(name)?.isAuthored || !isCaller(tool.sourceInfo)) continue;
      if (after.has(name)) this.memory.ownerWoke(name);
      else this.memory.ownerDeactivated(name);
    }
  }

  /**
   * Notes on the branch which tools we hold back or others took, before a request makes them look dormant to a resume.
   * A hold is released only once a request has carried the tool again.
   */
  recordHolds(policy: Policy, afterRequest: boolean): void {
    if (this.reader.parentPid) return;
    if (policy !== this.#alignedWith) this.#unrecorded = undefined;
    this.#unrecorded ??= this.memory.unrecorded(policy, new Set(this.#pi.getActiveTools()));
    const { released, ...holds } = this.#unrecorded;
    const data = { ...holds, released: afterRequest ? released : [] };
    if (Object.values(data).every((names) => names.length === 0)) return;
    const { customType, data: versioned } = ownEntry(ENTRY.held, data);
    this.#pi.appendEntry(customType, versioned);
  }
}

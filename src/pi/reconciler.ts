import { ENTRY, type Entry, ownEntry } from "../policy/entries.ts";
import { type HoldChanges, unrecorded } from "../policy/memory/queries.ts";
import type { ToolMemory } from "../policy/memory/states.ts";
import type { Policy } from "../policy/resolve.ts";
import { sameItems } from "../util/lists.ts";
import type { Activation } from "./activation.ts";
import { mirrorFocus } from "./masking/mirror.ts";
import type { PolicyReader } from "./policy-reader.ts";
import { toolsInTranscript } from "./request/last-request.ts";
import { flaggedChoice } from "./workarounds/tool-flags.ts";
import type { Writer } from "./writer.ts";

/** Keeps Pi's active set in line with one session's policy. */
export class Reconciler {
  readonly reader: PolicyReader;
  readonly #writer: Writer;
  readonly #raised: Activation;
  readonly #publish: (policy: Policy) => void;
  /** A state that needed no write. It needs none until a part of it changes. */
  #settled: { policy: Policy; memory: ToolMemory; active: readonly string[]; holds?: HoldChanges } | undefined;

  constructor(reader: PolicyReader, writer: Writer, raised: Activation, publish: (policy: Policy) => void) {
    this.#raised = raised;
    this.reader = reader;
    this.#writer = writer;
    this.#publish = publish;
  }

  policy(): Policy {
    return this.#writer.pending ?? this.reader.read();
  }

  start(): void {
    const active = new Set(this.#writer.active());
    const inactive = [...this.#writer.memory.expected.difference(active)];
    // What Pi's replay does not explain, an extension that started before us took away.
    const replayed = inactive.length > 0 ? toolsInTranscript(this.reader.ctx) : undefined;
    const taken = inactive.filter((name) => (replayed?.has(name) ?? true) && flaggedChoice(name, false) !== false);
    this.#restore("started", taken);
  }

  /** Every extension has had its `session_start`, so whatever an owner meant to put to sleep now is. */
  finishStarting(): void {
    if (this.#writer.memory.isStarting) this.#restore("allStarted");
  }

  followBranch(): void {
    this.reader.rereadPins();
    this.#restore("restored");
  }

  /** Gives the policy that it went by. */
  reconcile(): Policy {
    if (this.#writer.pending) return this.#writer.pending;
    const policy = this.policy();
    // Not left to `session_tree`: a refresh can come between Pi's replay and that event.
    const leftBranch = this.reader.takeBranchChange() && toolsInTranscript(this.reader.ctx);
    if (leftBranch) {
      this.#writer.dispatch({ type: "leftBranch", policy });
      this.#raised.restore(this.reader.ctx);
    }
    if (!this.reader.parentPid) this.#align(policy);
    this.#publish(policy);
    return policy;
  }

  /** Activates the tools that rules ask for, and ends that. Before the masks, which would park them to wake later. */
  raise({ raised }: Policy, insist = false): void {
    if (!this.#writer.memory.isStarting) this.#raised.want(raised, insist);
  }

  /**
   * After `reconcile`: which tools we hold back or others took, before a request makes them look dormant to a resume.
   * A hold is released only once a request has carried the tool again.
   */
  holdsToRecord(policy: Policy, afterRequest: boolean): Entry | undefined {
    if (this.reader.parentPid) return undefined;
    const holds = this.#settled?.holds ?? unrecorded(this.#writer.memory, policy, new Set(this.#writer.active()));
    if (this.#settled) this.#settled.holds = holds;
    const data = { ...holds, released: afterRequest ? holds.released : [] };
    return Object.values(data).some((names) => names.length > 0) ? ownEntry(ENTRY.held, data) : undefined;
  }

  #restore(type: "started" | "allStarted" | "restored", taken: readonly string[] = []): void {
    this.#writer.dispatch({ type, policy: this.policy(), awake: new Set([...this.#writer.active(), ...taken]) });
    if (type !== "started") this.#raised.restore(this.reader.ctx);
    this.reconcile();
  }

  #align(policy: Policy): void {
    mirrorFocus(policy.ledger.focus);
    const last = this.#settled;
    if (last?.policy === policy && last.memory === this.#writer.memory && sameItems(this.#writer.active(), last.active))
      return;
    this.raise(policy);
    const { added, removed, refused } = this.#writer.align(policy, policy.ledger.focus && "all");
    this.#writer.dispatch({ type: "wrote", policy, removed, byUser: false });
    const isQuiet = added.length + removed.length + refused.length === 0;
    this.#settled = isQuiet ? { policy, memory: this.#writer.memory, active: this.#writer.active() } : undefined;
  }
}

import type { ExtensionToolContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { isReadOnly, toolboxSettings } from "../config/toolbox-settings.ts";
import { CODEMODE_TOOL } from "../cost/codemode.ts";
import { isLent } from "../policy/loans.ts";
import type { Policy } from "../policy/resolve.ts";
import { isOverdue } from "../store/loans.ts";
import type { SnapshotStore } from "../store/snapshot.ts";

type Execute = ExtensionToolContext["executeTool"];

export interface UndeclaredCall {
  /** That of the call which makes it. */
  readonly callerId: string;
  readonly tool: string;
  readonly args: unknown;
  /** The on-demand tools that have passed the risk gate for it: itself, and those that it requires. */
  readonly reaches: readonly string[];
  readonly options: Parameters<Execute>[2];
}

/** Runs on-demand tools for `toolbox`, and tells the calls that may run from those that would go round its gate. */
export class UndeclaredCalls {
  readonly #store: SnapshotStore;
  readonly #running = new Set<UndeclaredCall>();
  /** The ids of this run's scripts. */
  readonly #scripts = new Set<string>();

  constructor(store: SnapshotStore) {
    this.#store = store;
  }

  async run(ctx: Pick<ExtensionToolContext, "executeTool">, call: UndeclaredCall): ReturnType<Execute> {
    this.#running.add(call);
    try {
      return await ctx.executeTool(call.tool, call.args, call.options);
    } finally {
      this.#running.delete(call);
    }
  }

  isRunning(tool: string): boolean {
    return this.#running.values().some(({ reaches }) => reaches.includes(tool));
  }

  noticeCall({ toolName, toolCallId }: ToolCallEvent): void {
    if (toolName === CODEMODE_TOOL) this.#scripts.add(toolCallId);
  }

  forgetScripts(): void {
    this.#scripts.clear();
  }

  /** Whether a call names a tool on demand, and may run only once it has passed the gate of `toolbox`. */
  needsGate({ toolName, toolCallId, parentToolCallId }: ToolCallEvent, policy: Policy): boolean {
    const tool = policy.onDemand.has(toolName) ? policy.catalog.tools.get(toolName) : undefined;
    if (!tool) return false;
    const snapshot = this.#store.getState();
    const settings = toolboxSettings(snapshot);
    const { loans } = policy.ledger;
    const isCleared =
      isReadOnly(settings, tool) || (loans.has(toolName) && !isOverdue({ ...snapshot, ...policy }, toolName));
    if (isLent(loans, toolName)) return !isCleared;
    // `toolbox` cannot run a model-only tool, so the model may call that by its name.
    if (parentToolCallId === undefined) return !(tool.exposure === "model-only" && isCleared);
    if (this.#scripts.has(parentToolCallId)) return true;
    // Pi's id for a nested call starts with its caller's.
    const covers = ({ callerId, reaches }: UndeclaredCall): boolean =>
      toolCallId.startsWith(`${callerId}/`) && reaches.includes(toolName);
    // One tool may call another as if that were declared, unless the user wants to be asked first.
    return settings.confirm && !isCleared && !this.#running.values().some(covers);
  }
}

import type { ExtensionToolContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import type { Writer } from "./writer.ts";

type Execute = ExtensionToolContext["executeTool"];

export interface UndeclaredCall {
  /** That of the call which makes it. */
  readonly callerId: string;
  readonly tool: string;
  readonly args: unknown;
  /** The on-demand tools that may run within it: itself, and those that it requires. */
  readonly reaches: readonly string[];
  readonly options: Parameters<Execute>[2];
}

/** Runs on-demand tools without declaring them, and tells those calls from any other that names such a tool. */
export class UndeclaredCalls {
  readonly #writer: Writer;
  readonly #running = new Set<UndeclaredCall>();

  constructor(writer: Writer) {
    this.#writer = writer;
  }

  async run(ctx: Pick<ExtensionToolContext, "executeTool">, call: UndeclaredCall): ReturnType<Execute> {
    this.#running.add(call);
    try {
      return await this.#writer.whileActive(call.reaches, () => ctx.executeTool(call.tool, call.args, call.options));
    } finally {
      this.#running.delete(call);
    }
  }

  isRunning(tool: string): boolean {
    return this.#running.values().some(({ reaches }) => reaches.includes(tool));
  }

  /** A script that runs meanwhile finds the tool active too. Pi's id for a nested call starts with its caller's. */
  allows({ toolName, toolCallId, parentToolCallId }: ToolCallEvent): boolean {
    const covers = ({ callerId, reaches }: UndeclaredCall): boolean =>
      toolCallId.startsWith(`${callerId}/`) && reaches.includes(toolName);
    return parentToolCallId !== undefined && this.#running.values().some(covers);
  }
}

import { parseJsonLines } from "./journal.ts";
import { type Closable, type Launch, PipedProcess } from "./launch.ts";
import type { Json } from "./model/request.ts";
import { until } from "./wait.ts";

const DIALOG_METHODS = ["select", "confirm", "input", "editor"];

/** A boolean for `confirm`, a string for the other dialogs, `undefined` to cancel, or a function of the dialog. */
type DialogAnswer = string | boolean | undefined | ((dialog: Json) => string | boolean | undefined);

/** Pi's RPC protocol: commands out, responses, events and dialogs in. */
export class RpcConnection implements Closable {
  /** Every line that Pi has written. */
  readonly events: Json[] = [];
  /** Every dialog that Pi has opened. */
  readonly dialogs: Json[] = [];
  readonly process: PipedProcess;
  readonly #answers: DialogAnswer[] = [];
  #lastId = 0;

  constructor(launch: Launch) {
    this.process = new PipedProcess(launch);
    let unfinished = "";
    this.process.child.stdout.on("data", (text: string) => {
      unfinished += text;
      if (!text.includes("\n")) return;
      for (const event of parseJsonLines(unfinished)) this.#receive(event);
      unfinished = unfinished.slice(unfinished.lastIndexOf("\n") + 1);
    });
  }

  /** Sends any RPC command and gives its `data`. Throws if Pi refuses it. */
  async send(command: { type: string; [field: string]: unknown }): Promise<Json> {
    const id = `command-${++this.#lastId}`;
    const from = this.events.length;
    this.#write({ ...command, id });
    const isResponse = (event: Json): boolean => event.type === "response" && event.id === id;
    const response = await this.waitForEvent(isResponse, from, `the response to ${JSON.stringify(command)}`);
    if (!response.success) throw new Error(`Pi refused ${JSON.stringify(command)}: ${response.error}`);
    return response.data;
  }

  /** The first event from index `from` on that satisfies `wanted`. */
  waitForEvent(wanted: (event: Json) => boolean, from = 0, what = String(wanted)): Promise<Json> {
    return this.waitUntil(
      () => this.events.slice(from).find(wanted),
      () => what,
    );
  }

  /** Queues answers for the next dialogs. A dialog with no answer is cancelled. */
  answer(...answers: DialogAnswer[]): void {
    this.#answers.push(...answers);
  }

  /** Ends Pi as a client does, by closing its input, and gives the exit code. */
  async close(): Promise<number | null> {
    this.process.child.stdin.end();
    const patience = setTimeout(() => this.process.close(), 10_000);
    return this.process.exited.finally(() => clearTimeout(patience));
  }

  /** Like `until`, but fails at once if Pi has died. */
  protected waitUntil<T>(check: () => T | false | undefined | Promise<T | false>, what: () => string): Promise<T> {
    const explain = (): string => `${what()}\nPi's stderr: ${this.process.stderr}`;
    return until(async () => {
      const { hasExited } = this.process;
      const value = await check();
      if (!value && hasExited) throw new Error(`Pi exited before ${explain()}`);
      return value;
    }, explain);
  }

  #receive(event: Json): void {
    this.events.push(event);
    if (event.type !== "extension_ui_request" || !DIALOG_METHODS.includes(event.method)) return;
    this.dialogs.push(event);
    const next = this.#answers.shift();
    const answer = typeof next === "function" ? next(event) : next;
    const field = typeof answer === "boolean" ? "confirmed" : "value";
    const outcome = answer === undefined ? { cancelled: true } : { [field]: answer };
    this.#write({ type: "extension_ui_response", id: event.id, ...outcome });
  }

  #write(message: object): void {
    this.process.child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}

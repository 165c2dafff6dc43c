import { stripVTControlCharacters } from "node:util";
import { PROBE_NAME } from "./fixtures/probe.ts";
import type { Launch } from "./launch.ts";
import type { Json, ModelRequest } from "./model/request.ts";
import type { ModelServer } from "./model/server.ts";
import { RpcConnection } from "./rpc-connection.ts";
import { matches, type TextMatcher } from "./wait.ts";

interface Notice {
  readonly text: string;
  readonly level: "info" | "warning" | "error";
}

/** What a slash command said: all its notices joined, the level of the last one, and each by itself. */
interface CommandReply {
  readonly text: string;
  readonly level: Notice["level"] | undefined;
  readonly notices: Notice[];
}

/** A live Pi in RPC mode. */
export class RpcPi extends RpcConnection {
  readonly #model: ModelServer;

  constructor(launch: Launch, model: ModelServer) {
    super(launch);
    this.#model = model;
  }

  /** Runs a slash command to its end. Throws if no extension has that command, or if its handler throws. */
  async command(line: string): Promise<CommandReply> {
    const from = this.events.length;
    const outcome = await this.send({ type: "prompt", message: line });
    if (outcome?.disposition === "started") throw new Error(`No extension handled ${line}: it went to the model`);
    const thrown = this.errors(from).find(({ event }) => event === "command");
    if (thrown) throw new Error(`${line} threw: ${thrown.error}`);
    const notices = this.notices(from);
    return { text: notices.map(({ text }) => text).join("\n"), level: notices.at(-1)?.level, notices };
  }

  /** Sends a prompt, waits until the run has settled, and gives the requests that it caused. */
  async prompt(message = "hi"): Promise<[ModelRequest, ...ModelRequest[]]> {
    const from = this.events.length;
    const seen = this.#model.requests.length;
    const outcome = await this.send({ type: "prompt", message });
    if (outcome?.disposition === "handled") throw new Error(`An extension handled ${message}: use command()`);
    await this.waitForEvent(({ type }) => type === "agent_settled", from, "the run to settle");
    const [first, ...rest] = this.#model.requests.slice(seen);
    if (!first) throw new Error(`The run sent no request: ${JSON.stringify(this.events.slice(from).slice(-3))}`);
    return [first, ...rest];
  }

  /** Prompts an empty branch and returns to it, so that two such requests differ in their tools alone. */
  async firstRequest(): Promise<ModelRequest> {
    const [request] = await this.prompt();
    await this.tree((await this.entries()).find(({ type }) => type === "message").parentId);
    return request;
  }

  /** Evaluates a JavaScript expression inside Pi, with `pi` and a command's `ctx` in scope. Its value must be JSON. */
  async evaluate(expression: string): Promise<Json> {
    const from = this.events.length;
    await this.command(`/${PROBE_NAME} ${expression}`);
    const result = this.events.slice(from).find(({ statusKey }) => statusKey === PROBE_NAME);
    return result?.statusText && JSON.parse(result.statusText);
  }

  activeTools(): Promise<string[]> {
    return this.evaluate("pi.getActiveTools()");
  }

  /** Pi's `getAllTools()`. */
  allTools(): Promise<Json[]> {
    return this.evaluate("pi.getAllTools()");
  }

  /** Replaces the active set as another extension would. */
  setActiveTools(names: string[]): Promise<void> {
    return this.evaluate(`pi.setActiveTools(${JSON.stringify(names)})`);
  }

  /** Waits until a tool is registered, as an MCP server's are once it has connected. */
  async waitForTool(name: string): Promise<void> {
    await this.waitUntil(
      () => this.evaluate(`pi.getAllTools().some((tool) => tool.name === ${JSON.stringify(name)})`),
      () => `the tool ${name}`,
    );
  }

  /** The entries on the active branch, oldest first. With `customType`, only the custom entries of that type. */
  async entries(customType?: string): Promise<Json[]> {
    const branch: Json[] = await this.evaluate("ctx.sessionManager.getBranch()");
    return customType ? branch.filter((entry) => entry.customType === customType) : branch;
  }

  /** The id of the newest entry on the branch, to come back to with `tree`. */
  leafId(): Promise<string> {
    return this.evaluate("ctx.sessionManager.getLeafId()");
  }

  /** The path for `--session`. Pi writes the file only once the session has a message. */
  async sessionFile(): Promise<string> {
    return (await this.send({ type: "get_state" })).sessionFile;
  }

  reload(): Promise<void> {
    return this.evaluate("ctx.reload()");
  }

  /** Moves to an entry as `/tree` does. */
  async tree(entryId: string, options: { summarize?: boolean } = {}): Promise<void> {
    await this.evaluate(`ctx.navigateTree(${JSON.stringify(entryId)}, ${JSON.stringify(options)})`);
  }

  /** Forks into a new session from before a user message, or with no `entryId` from the newest entry. */
  async fork(entryId?: string): Promise<void> {
    await this.send(entryId ? { type: "fork", entryId } : { type: "clone" });
  }

  async newSession(): Promise<void> {
    await this.send({ type: "new_session" });
  }

  /** Compacts. Each summary is a model request, so it takes a queued reply. */
  compact(): Promise<Json> {
    return this.send({ type: "compact" });
  }

  /** Every `notify` from event index `from` on. */
  notices(from = 0): Notice[] {
    const events = this.events.slice(from).filter(({ method }) => method === "notify");
    return events.map(({ message, notifyType = "info" }) => ({ text: message, level: notifyType }));
  }

  /** Every error that an extension threw, from event index `from` on. */
  errors(from = 0): { extensionPath: string; event: string; error: string }[] {
    return this.events.slice(from).filter(({ type }) => type === "extension_error");
  }

  /** Every value that a status slot was given, colours included. `undefined` cleared it. */
  statuses(key = "tbox"): (string | undefined)[] {
    return this.events.filter(({ statusKey }) => statusKey === key).map(({ statusText }) => statusText);
  }

  /** What a status slot shows now, without colours. */
  status(key = "tbox"): string | undefined {
    const text = this.statuses(key).at(-1);
    return text && stripVTControlCharacters(text);
  }

  /** Waits for a slot, which is painted after the command that changed it has returned. */
  async waitForStatus(wanted: TextMatcher, key = "tbox"): Promise<string> {
    await this.waitUntil(
      () => matches(this.status(key) ?? "", wanted),
      () => `the status ${wanted}; it is ${JSON.stringify(this.status(key))}`,
    );
    return this.status(key) ?? "";
  }
}

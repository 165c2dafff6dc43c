import { chmodSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { maskingExtension, toolsExtension } from "../support/fixtures/extensions.ts";
import { fixtureServer } from "../support/fixtures/mcp.ts";
import type { Json } from "../support/model/request.ts";
import type { RpcPi } from "../support/rpc.ts";
import { PACKAGE_DIR, Sandbox } from "../support/sandbox.ts";

/** What is installed around us. Each release keeps its own copy, so the scenario is free to change. */
export interface World {
  readonly toolsets: Json[];
  readonly extensions: Record<string, Json[]>;
  readonly servers: Record<string, { tools: Json[]; exposure: "direct" | "deferred" }>;
  readonly settings: Record<string, unknown>;
}

/** One action. Recorded releases hold these, so none may change its meaning. */
export type Step = (
  | { start: string[]; subagent?: boolean }
  | { jsonMode: string[] }
  | { command: string }
  | { prompt: string; calls?: { tool: string; args?: object }[] }
  | { schemasOf: string[] }
  | { rpc: { type: string; [field: string]: unknown } }
  | { evaluate: string }
  | { write: string; content: string | object }
  | { remove: string }
) & {
  /** Paths in the answer, such as `groups.name`, whose values must stay too. */
  same?: string[];
};

export interface Outcome {
  /** The tools of each request, sorted. */
  sent?: string[][];
  schemas?: Record<string, Json>;
  json?: Json;
}

/** Text by its path from the sandbox's root. */
export type Files = Record<string, string>;

export const RELEASES_DIR = import.meta.dirname;

export function filesIn(folder: string): Files {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

/** The real Pi in a sandbox that holds a world and stored files. The caller must dispose of `sandbox`. */
export class Visit {
  readonly sandbox: Sandbox;
  readonly #world: World;
  readonly #places: Record<string, string>;
  #pi!: RpcPi;

  static async open(world: World, stored: Files): Promise<Visit> {
    const loose = Object.entries(world.extensions).map(([name, tools]) => [name, toolsExtension(tools)]);
    const servers = Object.entries(world.servers);
    const sandbox = await Sandbox.open({
      model: { cost: { input: 3, cacheRead: 0.3 } },
      settings: world.settings,
      extensions: { ...Object.fromEntries(loose), portal: maskingExtension({ version: 2, toolsets: world.toolsets }) },
      mcp: Object.fromEntries(servers.map(([name, { tools, ...rest }]) => [name, fixtureServer(name, tools, rest)])),
    });
    return new Visit(sandbox, world, stored);
  }

  private constructor(sandbox: Sandbox, world: World, stored: Files) {
    this.sandbox = sandbox;
    this.#world = world;
    this.#places = {
      "{{root}}": sandbox.root,
      "{{modules}}": realpathSync(join(PACKAGE_DIR, "node_modules")),
      "{{package}}": PACKAGE_DIR,
    };
    // Otherwise the discipline's tools depend on what the machine has installed.
    for (const name of ["rg", "fd"]) chmodSync(sandbox.write(`../agent/bin/${name}`, "#!/bin/sh\n"), 0o755);
    for (const [path, text] of Object.entries(stored)) {
      const filled = Object.entries(this.#places).reduce((all, [mark, place]) => all.replaceAll(mark, place), text);
      sandbox.write(join(sandbox.root, path), filled);
    }
  }

  withPlaceholders(text: string): string {
    return Object.entries(this.#places).reduce((all, [mark, place]) => all.replaceAll(place, mark), text);
  }

  /** Throws if a command is refused or an extension fails. */
  async take(step: Step): Promise<Outcome> {
    const outcome = await this.#act(step);
    const errors = this.#pi?.errors() ?? [];
    if (errors.length > 0) throw new Error(`${JSON.stringify(step)} failed: ${JSON.stringify(errors)}`);
    return JSON.parse(this.withPlaceholders(JSON.stringify(outcome ?? {})));
  }

  async #act(step: Step): Promise<Outcome | undefined> {
    if ("jsonMode" in step) return this.#jsonMode(step.jsonMode);
    if ("command" in step) return this.#command(step.command);
    if ("prompt" in step) return this.#prompt(step.prompt, step.calls);
    if ("schemasOf" in step) return this.#schemas(step.schemasOf);
    if ("start" in step) await this.#start(step.start, step.subagent);
    else if ("rpc" in step) await this.#pi.send(step.rpc);
    else if ("evaluate" in step) await this.#pi.evaluate(step.evaluate);
    else if ("write" in step) this.sandbox.write(step.write, step.content);
    else rmSync(resolve(this.sandbox.projectDir, step.remove));
  }

  async #start(args: string[], subagent = false): Promise<void> {
    await this.#pi?.close();
    const env = subagent ? { PI_TOOLMASKING_DEFER: String(process.pid) } : undefined;
    this.#pi = await this.sandbox.rpc(args, { env });
  }

  /** Servers connect again with each session, and an answer must not depend on how fast. */
  async #connected(): Promise<RpcPi> {
    for (const [server, { tools }] of Object.entries(this.#world.servers)) {
      for (const tool of tools) await this.#pi.waitForTool(`mcp__${server}__${tool.name ?? tool}`);
    }
    return this.#pi;
  }

  async #jsonMode(args: string[]): Promise<Outcome> {
    await this.#pi?.close();
    const { code, stderr, events } = await this.sandbox.json(args);
    if (code !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
    return { json: events.find(({ entry }) => entry?.customType === "tbox-output")?.entry.data };
  }

  async #command(line: string): Promise<Outcome> {
    const { level, text, notices } = await (await this.#connected()).command(line);
    if (level === "error") throw new Error(`${line} was refused: ${text}`);
    return line.endsWith("--json") ? { json: JSON.parse(notices.at(-1)?.text ?? "") } : {};
  }

  async #prompt(text: string, calls: { tool: string }[] = []): Promise<Outcome> {
    const pi = await this.#connected();
    const from = pi.events.length;
    this.sandbox.model.reply(...calls);
    const sent = (await pi.prompt(text)).map(({ tools }) => tools.toSorted());
    const ends = pi.events.slice(from).filter(({ type }) => type === "tool_execution_end");
    const failed = ends.find(({ isError }) => isError);
    if (failed) throw new Error(`A call failed: ${JSON.stringify(failed)}`);
    return { sent, json: ends.findLast(({ toolName }) => toolName === "toolbox")?.result.details };
  }

  /** As the last request declared them. A tool that only scripts call has no declaration, so Pi is asked. */
  async #schemas(names: string[]): Promise<Outcome> {
    const tools = [...this.sandbox.model.last.declarations, ...(await this.#pi.allTools())];
    const schemaOf = (name: string): Json => tools.find((tool) => tool.name === name)?.parameters;
    return { schemas: Object.fromEntries(names.map((name) => [name, schemaOf(name)])) };
  }
}

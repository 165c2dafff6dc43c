import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { JOURNAL_VARIABLE, parseJsonLines, readJournal } from "./journal.ts";
import { type Closable, type Launch, PipedProcess } from "./launch.ts";
import { type ModelOptions, modelConfig } from "./model/config.ts";
import { Provider, type ProviderRules } from "./model/provider.ts";
import type { Json, ModelRequest } from "./model/request.ts";
import { ModelServer } from "./model/server.ts";
import { RpcPi } from "./rpc.ts";
import type { TerminalOptions, TerminalPi } from "./terminal.ts";
import { until } from "./wait.ts";

/** The root of this package. */
export const PACKAGE_DIR = resolve(fileURLToPath(new URL("../..", import.meta.url)));
const PROBE = fileURLToPath(new URL("fixtures/probe.ts", import.meta.url));
const PI = resolve(process.env.TBOX_TEST_PI || realpathSync(join(PACKAGE_DIR, "node_modules/.bin/pi")));
/** The package of the Pi under test. */
export const PI_DIR = resolve(PI, "../../..");

/** These keep Pi from sending requests of its own accord, and let a short session be compacted. */
const STEADY_SETTINGS = {
  theme: "dark",
  quietStartup: true,
  cacheWarming: "off",
  retry: { enabled: false },
  compaction: { enabled: false, keepRecentTokens: 1 },
};

export interface SandboxOptions {
  readonly model?: ModelOptions;
  /** Makes the model server count, cache and reason as a real provider does. */
  readonly provider?: ProviderRules;
  /** Laid over the sandbox's own global settings, key by key. */
  readonly settings?: Record<string, unknown>;
  readonly projectSettings?: Record<string, unknown>;
  /** Pi's saved trust decision for the project. Left out, there is none. */
  readonly trusted?: boolean;
  /** The `mcpServers` of the global and of the project's `mcp.json`. */
  readonly mcp?: Record<string, object>;
  readonly projectMcp?: Record<string, object>;
  /** Source by name (`web`, `lens/index.ts`), written into the agent's extensions folder. These load after ours. */
  readonly extensions?: Record<string, string>;
  /** The same, but given with `-e`, so that they load before ours. */
  readonly extensionsBefore?: Record<string, string>;
  /** Further files, by their path from the project directory. The agent directory is `../agent`. */
  readonly files?: Record<string, string | object>;
  readonly env?: Record<string, string>;
  /** Leaves our extension out. */
  readonly bare?: boolean;
}

/** What may differ between the Pi processes of one sandbox. */
export type RunOptions = Pick<SandboxOptions, "env" | "bare">;

interface RunResult {
  readonly stdout: string;
  readonly stderr: string;
  readonly code: number | null;
  /** What the model received meanwhile. */
  readonly requests: ModelRequest[];
}

const fileNameOf = (name: string): string => (extname(name) ? name : `${name}.ts`);

/** Scratch directories and a recording model, in which any number of real Pi processes can run. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "tbox-")));
  readonly home = join(this.root, "home");
  readonly agentDir = join(this.root, "agent");
  readonly projectDir = join(this.root, "project");
  readonly model: ModelServer;
  readonly #journal = join(this.root, "journal.jsonl");
  readonly #options: SandboxOptions;
  readonly #earlyExtensions: string[];
  readonly #processes: Closable[] = [];

  /** The caller must `dispose`. In a test, `createSandbox` does that. */
  static async open(options: SandboxOptions = {}): Promise<Sandbox> {
    return new Sandbox(await ModelServer.start(), options);
  }

  private constructor(model: ModelServer, options: SandboxOptions) {
    this.model = model;
    model.provider = options.provider && new Provider(options.provider);
    this.#options = options;
    for (const directory of [this.home, this.projectDir]) mkdirSync(directory);
    const { models, settings } = modelConfig(model.url, options.model);
    const files = {
      "../agent/models.json": models,
      "../agent/settings.json": { ...STEADY_SETTINGS, ...settings, ...options.settings },
      "../agent/trust.json": options.trusted === undefined ? undefined : { [this.projectDir]: options.trusted },
      "../agent/mcp.json": options.mcp && { mcpServers: options.mcp },
      ".pi/settings.json": options.projectSettings,
      ".pi/mcp.json": options.projectMcp && { mcpServers: options.projectMcp },
      ...options.files,
    };
    for (const [path, content] of Object.entries(files)) if (content !== undefined) this.write(path, content);
    for (const [name, source] of Object.entries(options.extensions ?? {})) this.addExtension(name, source);
    this.#earlyExtensions = Object.entries(options.extensionsBefore ?? {}).map(([name, source]) =>
      this.write(join(this.root, "early", fileNameOf(name)), source),
    );
  }

  /** Writes text, or an object as JSON, at an absolute path or one from the project directory. Gives the full path. */
  write(path: string, content: string | object): string {
    const file = resolve(this.projectDir, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
    return file;
  }

  read(path: string): string {
    return readFileSync(resolve(this.projectDir, path), "utf8");
  }

  readJson(path: string): Json {
    return JSON.parse(this.read(path));
  }

  /** Installs a loose extension for the next start or reload. */
  addExtension(name: string, source: string): string {
    return this.write(join(this.agentDir, "extensions", fileNameOf(name)), source);
  }

  removeExtension(name: string): void {
    rmSync(join(this.agentDir, "extensions", fileNameOf(name)));
  }

  /** What fixtures recorded under `kind`. */
  journal(kind: string): Json[] {
    return readJournal(this.#journal, kind);
  }

  /** Every call that really ran in a fixture tool or a fixture MCP server. */
  calls(): { tool: string; args: Json; server?: string }[] {
    return this.journal("call");
  }

  /** Every masking event that a masking copy heard. `copy` is its command's name. */
  maskingEvents(): { copy: string; event: "changed" | "restored"; id: string; enabled: boolean; member?: string }[] {
    return this.journal("masking-event");
  }

  /** Lets the held fixture MCP server of that name connect, now and at every later start. */
  release(server: string): void {
    this.write(join(this.root, "released", server), "");
  }

  /** How to start Pi here, for callers that spawn it themselves. */
  launch(args: string[], { env, bare = this.#options.bare }: RunOptions = {}): Launch {
    const extensions = [...this.#earlyExtensions, ...(bare ? [] : [PACKAGE_DIR])];
    return {
      args: [PI, ...extensions.flatMap((path) => ["-e", path]), ...args],
      cwd: this.projectDir,
      env: {
        PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
        HOME: this.home,
        LANG: "C.UTF-8",
        TZ: "UTC",
        PI_CODING_AGENT_DIR: this.agentDir,
        PI_OFFLINE: "1",
        [JOURNAL_VARIABLE]: this.#journal,
        ...this.#options.env,
        ...env,
      },
    };
  }

  /** Runs Pi to its exit. With `bare`, `args` may be a subcommand such as `install`. */
  async run(args: string[], options?: RunOptions): Promise<RunResult> {
    const seen = this.model.requests.length;
    const pi = this.#own(new PipedProcess(this.launch(args, options)));
    pi.child.stdin.end();
    const code = await pi.exited;
    return { stdout: pi.stdout, stderr: pi.stderr, code, requests: this.model.requests.slice(seen) };
  }

  /** Runs `pi -p` with one message, or with flags and messages. */
  print(args: string | string[], options?: RunOptions): Promise<RunResult> {
    return this.run(["-p", ...[args].flat()], options);
  }

  /** Runs `pi --mode json`, and parses its events. */
  async json(args: string | string[], options?: RunOptions): Promise<RunResult & { events: Json[] }> {
    const result = await this.run(["--mode", "json", ...[args].flat()], options);
    return { ...result, events: parseJsonLines(result.stdout) };
  }

  /** Starts Pi in RPC mode and waits until every extension has seen `session_start`. */
  async rpc(args: string[] = [], options?: RunOptions): Promise<RpcPi> {
    const pi = this.#own(new RpcPi(this.launch(["-e", PROBE, "--mode", "rpc", ...args], options), this.model));
    await pi.send({ type: "get_state" });
    return pi;
  }

  /** Starts Pi's interface in a terminal and waits until it takes commands. */
  async terminal(options: TerminalOptions & RunOptions = {}): Promise<TerminalPi> {
    const { TerminalPi } = await import("./terminal.ts");
    const { mode = "fullscreen", args = [], waitForStart = true } = options;
    const pi = this.#own(new TerminalPi(this.launch(["-e", PROBE, "--tui-mode", mode, ...args], options), options));
    if (waitForStart) await pi.waitFor((screen) => screen !== "" && this.journal("started").includes(pi.pid));
    return pi;
  }

  /** Waits until the model has received `count` requests in all, and gives that last one. */
  waitForRequest(count: number): Promise<ModelRequest> {
    const { requests } = this.model;
    return until(
      () => requests[count - 1],
      () => `request ${count}; the model has received ${requests.length}`,
    );
  }

  /** Ends every Pi that was started here and removes the directories. */
  async dispose(): Promise<void> {
    await Promise.all(this.#processes.map((pi) => pi.close()));
    this.model.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #own<T extends Closable>(pi: T): T {
    this.#processes.push(pi);
    return pi;
  }
}

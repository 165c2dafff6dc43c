import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { SETUPS } from "./replay/setups.ts";
import { phrase } from "./words.ts";

interface McpTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema: object;
}

export interface LabelledQueries {
  readonly tools: Record<string, string>;
  readonly schemas?: Record<string, object>;
  readonly queries: [query: string, rightTools: string | string[]][];
}

export interface Inputs {
  /** The recorded sessions to replay, the names of the set-ups, and the folder that keeps the runs. */
  readonly replay?: ReturnType<typeof chosenReplay>;
  /** Repeated under new names to reach any number of tools. */
  readonly tools: readonly McpTool[];
  readonly toolSource: string;
  readonly labelled: readonly LabelledQueries[];
  /** Entries for `mcp.json`. */
  readonly servers?: Record<string, object>;
}

const SERVER_PROGRAMS = { github: "mcp-server-github", notion: "notion-mcp-server", playwright: "playwright-mcp" };

export function readInputs({
  catalog,
  queries = [],
  servers,
  ...replay
}: {
  catalog?: string;
  queries?: string[];
  servers?: string;
  sessions?: string;
}): Inputs {
  const tools = catalog ? Object.values<McpTool[]>(readJson(catalog)).flat() : generatedTools();
  if (tools.length === 0 || !tools.every((tool) => tool?.name && tool.inputSchema))
    throw new Error(`${catalog} is not { "<server>": [{ name, description, inputSchema }] }.`);
  const labelled = queries.map((path) => {
    const sample = readJson(path);
    if (sample?.tools && sample.queries?.length > 0) return sample;
    throw new Error(`${path} is not { tools: { "<name>": "<description>" }, queries: [["<query>", "<name>"]] }.`);
  });
  const toolSource = catalog ? `copies of ${tools.length} from the catalog` : "generated";
  return {
    tools,
    toolSource,
    labelled,
    replay: chosenReplay(replay),
    servers: servers ? installedServers(servers) : undefined,
  };
}

function chosenReplay({ sessions: path, setups, only, out }: Record<string, string | undefined>) {
  if (!path) return undefined;
  const all = readJson(path);
  if (!all?.[0] || !all.every?.((session) => session?.model && session.steps?.[0]?.usage))
    throw new Error(`${path} is not [{ model, steps: [{ second, usage, thinking, text, calls }] }].`);
  const names = setups?.split(",") ?? Object.keys(SETUPS);
  if (!names.every((name) => Object.hasOwn(SETUPS, name)))
    throw new Error(`--setups takes any of ${Object.keys(SETUPS).join(", ")}.`);
  const numbers = only?.split(",").map(Number) ?? [...all.keys()];
  if (!numbers.every((number) => all[number])) throw new Error(`--only takes numbers from 0 to ${all.length - 1}.`);
  const sessions = numbers.map((number) => ({ ...all[number], number }));
  return { sessions, setups: names, folder: out && typedPath(out) };
}

/** npm runs scripts in the package's folder, and a path is typed from the user's. */
const typedPath = (...parts: string[]): string => resolve(process.env.INIT_CWD ?? ".", ...parts);

function readJson(path: string) {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(typedPath(path))));
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${error.message}`);
  }
}

function installedServers(folder: string): Record<string, object> {
  const entries = Object.entries(SERVER_PROGRAMS).map(([name, program]) => {
    const script = typedPath(folder, "node_modules/.bin", program);
    if (!existsSync(script)) throw new Error(`${script} is missing. Install the servers in ${folder} first.`);
    return [name, { command: process.execPath, args: [script], exposure: "direct" }];
  });
  return Object.fromEntries(entries);
}

function generatedTools(): McpTool[] {
  return Array.from({ length: 500 }, (_, at) => {
    const fields = Array.from({ length: 1 + (at % 6) }, (_, field) => [
      phrase(at + field, 2, "_"),
      { type: "string", description: phrase(at * 7 + field, 8) },
    ]);
    const properties = Object.fromEntries(fields);
    return {
      name: phrase(at, 3, "_"),
      description: phrase(at + 1, 25),
      inputSchema: { $schema: "http://json-schema.org/draft-07/schema#", type: "object", properties },
    };
  });
}

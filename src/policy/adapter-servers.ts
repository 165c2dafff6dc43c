import { isPattern } from "../util/pattern.ts";
import type { Tool } from "./tool.ts";

/** pi-mcp-adapter is one extension, whose tools name their server by a prefix and in no other way. */
export interface Adapter {
  /** Its tools, but those that reach every server. */
  readonly tools: readonly string[];
  /** A tool that tells its source and toolset. */
  readonly sample: Tool;
  /** Undefined until it has reported them. */
  readonly servers: readonly string[] | undefined;
}

/** Its ways to all of its tools. Each server may also have one, `mcp__<server>`. */
export const ADAPTER_ROUTES = ["mcp", "mcpScript"];
/** In a tool rule, `mcp:<server>` stands for all the tools of one of its servers. */
export const SERVER_PREFIX = "mcp:";

export function findAdapter(tools: ReadonlyMap<string, Tool>, servers?: readonly string[]): Adapter | undefined {
  const isNamed = ({ sourceInfo }: Tool): boolean => sourceInfo.path.includes("pi-mcp-adapter");
  const sample = tools.get("mcp") ?? tools.get("mcpScript") ?? (servers && tools.values().find(isNamed));
  if (!sample || sample.namespace) return undefined;
  const own = [...tools.values()].filter(
    ({ name, sourceInfo }) => sourceInfo.path === sample.sourceInfo.path && !ADAPTER_ROUTES.includes(name),
  );
  return { tools: own.map(({ name }) => name), sample, servers };
}

/** By server, its registered tools. A rule may name a server before the adapter has reported any. */
export function adapterServers(
  adapter: Adapter | undefined,
  rules: readonly { readonly pattern: string }[],
): Map<string, string[]> {
  if (!adapter) return new Map();
  const ruled = rules.flatMap(({ pattern }) => (isPattern(pattern) ? [] : (serverNamedBy(pattern) ?? [])));
  const known = new Map((adapter.servers ?? ruled).map((server): [string, string[]] => [server, []]));
  const prefixes = [...known.keys()].flatMap((server) =>
    [server, server.replace(/-?mcp$/i, "")].map((form) => ({ server, prefix: `${plain(form)}_` })),
  );
  // Of `git` and `git_hub`, the longer has `git_hub_search`.
  prefixes.sort((a, b) => b.prefix.length - a.prefix.length);
  for (const tool of adapter.tools) {
    const name = `${plain(tool).replace(/^mcp__/, "")}_`;
    const guessed = adapter.servers ? undefined : /^mcp__(.+)|^([^_]+)_/.exec(tool)?.findLast(Boolean);
    const server = prefixes.find(({ prefix }) => name.startsWith(prefix))?.server ?? guessed;
    if (server !== undefined)
      known
        .set(server, known.get(server) ?? [])
        .get(server)
        ?.push(tool);
  }
  return known;
}

export function serverNamedBy(pattern: string): string | undefined {
  return pattern.toLowerCase().startsWith(SERVER_PREFIX) ? pattern.slice(SERVER_PREFIX.length) : undefined;
}

function plain(name: string): string {
  return name.toLowerCase().replaceAll("-", "_");
}

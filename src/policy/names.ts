import { Refusal } from "../util/refusal.ts";
import { listed, nearest, quoted } from "../util/text.ts";
import type { Catalog } from "./catalog.ts";
import { isBuiltIn } from "./tool.ts";
import type { Toolset } from "./toolset.ts";
import { identityOf, mcpIdentity, namedBy } from "./toolset-ids.ts";

export type Named = Pick<Toolset, "id" | "label">;

/** The toolsets that a typed name means: one, or all that an id of pi-tbox's lumped together. */
export function findToolsets(catalog: Catalog, typed: string): [Toolset, ...Toolset[]] {
  const name = typed.replace(/^\+/, "");
  const toolsets = [...catalog.toolsets.values()];
  const exact = catalog.toolsets.get(name);
  if (exact) return [exact];
  const [lumped, ...others] = toolsets.filter(namedBy([name]));
  if (lumped) return [lumped, ...others];

  const [match, ...rivals] = matching(toolsets, name);
  if (match && rivals.length === 0) return [match];
  if (match) {
    const candidates = [match, ...rivals].map(({ id }) => `+${id}`);
    throw new Refusal(`${quoted(typed)} is ambiguous. Name one of: ${listed(candidates, 20)}`);
  }
  const server = [...catalog.scriptServers.keys()].find((server) => matching([mcpIdentity(server)], name).length > 0);
  if (server) throw new Refusal(`${server} declares no tools, so it has no toolset. ${scriptServerNote([server])}`);
  const scripted = [...catalog.tools.values()].filter(
    (tool) => !isBuiltIn(tool) && !catalog.ownerOf.has(tool.name) && matching([identityOf(tool)], name).length > 0,
  );
  if (scripted.length > 0) {
    throw new Refusal(
      `${quoted(typed)} declares no tools, so it has no toolset. ` +
        `/tbox tool <name> on|off switches those that scripts reach: ${listed(scripted.map((tool) => tool.name))}`,
    );
  }
  throw new Refusal(`Unknown toolset ${quoted(typed)}. ${suggestion(toolsets, name)}`);
}

/** The list and a server's own docs name an MCP tool without its prefix, so that is the likeliest slip. */
export function unknownTool({ tools }: Catalog, typed: string): string {
  const names = [...tools.keys()];
  const near = names.find((name) => fold(name).endsWith(`__${fold(typed)}`)) ?? nearest(typed, names);
  return `Unknown tool ${quoted(typed)}.${near ? ` Did you mean ${near}?` : ""}`;
}

export function scriptServerNote(servers: readonly string[]): string {
  const [server] = servers;
  const subject = servers.length === 1 ? `MCP server ${server} stays` : `MCP servers ${listed(servers)} stay`;
  return (
    `${subject} reachable from codemode scripts. To change that, run /tbox tool mcp__${server}__* off, ` +
    `or set "exposure" to "direct" or "hidden" in mcp.json (or in /mcp).`
  );
}

/** For each toolset, the shortest familiar name that means it alone. */
export function shortNames(catalog: Catalog): Map<string, string> {
  const toolsets = [...catalog.toolsets.values()];
  const uses = Map.groupBy(
    toolsets.flatMap((toolset) => [...new Set([fold(toolset.id), ...aliasesOf(toolset)])]),
    (alias) => alias,
  );
  return new Map(
    toolsets.map(({ id, isAuthored, label }) => {
      const short = isAuthored ? id : label.replace(/^mcp__/, "");
      return [id, uses.get(fold(short))?.length === 1 ? short : id];
    }),
  );
}

export function matching<T extends Named>(toolsets: readonly T[], name: string): T[] {
  const folded = fold(name);
  const byId = toolsets.filter(({ id }) => fold(id) === folded);
  return byId.length > 0 ? byId : toolsets.filter((toolset) => aliasesOf(toolset).includes(folded));
}

/** `tbox.tool@npm:@me/pi-web` answers to `npm:@me/pi-web`, `@me/pi-web`, `pi-web` and `web`. */
function aliasesOf({ id, label }: Named): string[] {
  const bare = id.replace(/^tbox\.\w+@/, "");
  const last = (bare === id ? id.split(".") : label.split("/")).at(-1) ?? label;
  return [bare, label, last, last.replace(/^pi-/, "")].map(fold);
}

/** The `-` of a server's name and the `$` of a command tool's become `_`, so users cannot be expected to tell them apart. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[-$]/g, "_");
}

function suggestion(toolsets: readonly Toolset[], name: string): string {
  const ids = new Map(
    toolsets.flatMap(({ id, label }) => [fold(id), ...aliasesOf({ id, label })].map((alias) => [alias, id] as const)),
  );
  const folded = fold(name);
  const aliases = [...ids.keys()];
  const alias = aliases.find((alias) => folded.length > 2 && alias.startsWith(folded)) ?? nearest(folded, aliases);
  return alias === undefined
    ? "No extension or MCP server has brought tools yet."
    : `Did you mean +${ids.get(alias)}? /tbox list shows them all.`;
}

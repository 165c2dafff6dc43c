import { onceFor } from "../util/once-for.ts";
import { Refusal } from "../util/refusal.ts";
import { listed, nearest, quoted } from "../util/text.ts";
import { adapterServers, SERVER_PREFIX } from "./adapter-servers.ts";
import type { Catalog } from "./catalog.ts";
import type { Toolset } from "./toolset.ts";
import { namedBy } from "./toolset-ids.ts";

export type Named = Pick<Toolset, "id" | "label" | "isScriptOnly">;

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
  const server = [...adapterServers(catalog.adapter, []).keys()].find((server) => fold(server) === fold(name));
  if (server) {
    throw new Refusal(
      `${server} is a server of pi-mcp-adapter, which is one toolset. /tbox tool ${SERVER_PREFIX}${server} on|off|auto switches its tools.`,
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

/** For each toolset, the shortest familiar name that means it alone. */
export const shortNames = onceFor((catalog: Catalog): ReadonlyMap<string, string> => {
  const toolsets = [...catalog.toolsets.values()];
  const find = nameIndex(toolsets);
  return new Map(
    toolsets.map(({ id, isAuthored, label }) => {
      const short = isAuthored ? id : label.replace(/^mcp__/, "");
      const [meant, rival] = find(short);
      return [id, meant?.id === id && !rival ? short : id];
    }),
  );
});

/** A sentence of ours with each automatic id in it as the rows show it, where that names one toolset. */
export function withShortNames(catalog: Catalog, sentence: string): string {
  return sentence.replace(/\btbox\.\w+@[^\s,]*[^\s,.)]/g, (id) => shortNames(catalog).get(id) ?? id);
}

export function matching<T extends Named>(toolsets: readonly T[], name: string): T[] {
  const folded = fold(name);
  const byId = toolsets.filter(({ id }) => fold(id) === folded);
  return byId.length > 0 ? byId : preferred(toolsets.filter((toolset) => aliasesOf(toolset).includes(folded)));
}

/** A short name keeps the meaning that it had before the sources that only scripts reach were toolsets. */
function preferred<T extends Named>(toolsets: T[]): T[] {
  return toolsets.every(({ isScriptOnly }) => isScriptOnly)
    ? toolsets
    : toolsets.filter(({ isScriptOnly }) => !isScriptOnly);
}

/** As `matching`, for many names. */
export function nameIndex<T extends Named>(toolsets: readonly T[]): (name: string) => T[] {
  const byId = Map.groupBy(toolsets, ({ id }) => fold(id));
  const aliases = toolsets.flatMap((toolset) => [...new Set(aliasesOf(toolset))].map((alias) => ({ alias, toolset })));
  const byAlias = Map.groupBy(aliases, ({ alias }) => alias);
  return (name) => byId.get(fold(name)) ?? preferred(byAlias.get(fold(name))?.map(({ toolset }) => toolset) ?? []);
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

import { adapterServers } from "../../policy/adapter-servers.ts";
import type { Catalog } from "../../policy/catalog.ts";
import { type Groups, membersOf } from "../../policy/groups.ts";
import { findToolsets, matching, shortNames } from "../../policy/names.ts";
import type { Tool } from "../../policy/tool.ts";
import { bareName } from "../../policy/tool.ts";
import type { Toolset } from "../../policy/toolset.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, nearest, quoted } from "../../util/text.ts";
import type { Call } from "./parameters.ts";
import { looseName, spellingsOf } from "./words.ts";

/** A refusal gives this many causes in full. Looking for near names is too slow to do for thousands. */
const MOST_CAUSES = 5;

export type Names = Pick<Call, "tools" | "toolsets">;

export interface Named {
  readonly tools: readonly Tool[];
  readonly toolsets: readonly Toolset[];
}

/** What a call names. One unknown name refuses it. `readGroups` is called only for a name that could be a group's. */
export function findNamed(catalog: Catalog, { tools = [], toolsets = [] }: Names, readGroups: () => Groups): Named {
  const causes: string[] = [];
  const findEach = <Found>(names: readonly string[], find: (name: string) => readonly Found[]): Found[] => {
    const found = [...new Set(names)].flatMap((name) => {
      try {
        return causes.length < MOST_CAUSES ? find(name.trim()) : [];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        causes.push(error.message);
        return [];
      }
    });
    return [...new Set(found)];
  };
  const indexed = new Map([...shortNames(catalog)].map(([id, short]) => [short, id]));
  const named = {
    tools: findEach(tools, (name) => {
      if ((indexed.has(name) || catalog.toolsets.has(name)) && toolsCalled(catalog, name).length === 0) {
        throw new Refusal(`${quoted(name)} is a toolset, not a tool. Name it in toolsets.`);
      }
      return [findTool(catalog, name)];
    }),
    toolsets: findEach(toolsets, (name) => findUnit(catalog, indexed.get(name) ?? name, readGroups)),
  };
  refuseFor(causes);
  return named;
}

export function refuseFor(causes: readonly string[]): void {
  if (causes.length === 0) return;
  const more = causes.length > MOST_CAUSES ? [`And ${causes.length - MOST_CAUSES} more.`] : [];
  throw new Refusal([...causes.slice(0, MOST_CAUSES), ...more].join("\n"));
}

/** By Pi's name for it, or by its server's if only one tool has that. `among` settles it where several do. */
export function findTool(catalog: Catalog, name: string, among: readonly Toolset[] = []): Tool {
  const all = toolsCalled(catalog, name);
  const within = all.filter((tool) => among.some(({ tools }) => tools.includes(tool.name)));
  const [tool, ...rivals] = within.length > 0 ? within : all;
  if (tool && rivals.length === 0) return tool;
  if (tool)
    throw new Refusal(
      `${quoted(name)} is ambiguous. Name one of: ${listed([tool, ...rivals].map(({ name }) => name))}`,
    );
  const spellings = new Map(
    [...catalog.tools.values()].flatMap((tool) => [
      [bareName(tool), tool.name],
      [tool.name, tool.name],
    ]),
  );
  const near = spellings.get(nearest(name, [...spellings.keys()]) ?? "");
  throw new Refusal(
    `Unknown tool ${quoted(name)}. ${near ? `Did you mean ${near}? ` : ""}` +
      "The search action finds tools; the user can install or connect what is missing, then /reload.",
  );
}

export function toolsCalled({ tools, adapter }: Catalog, name: string): Tool[] {
  const exact = tools.get(name);
  if (exact) return [exact];
  const typed = looseName(name);
  const adapted = [...adapterServers(adapter, [])].flatMap(([server, names]) =>
    names.filter((each) => looseName(each) === `${looseName(server)}_${typed}`),
  );
  return [...tools.values()].filter((tool) => spellingsOf(tool).includes(typed) || adapted.includes(tool.name));
}

/** A name in the index beats a group's, which beats a toolset's other names. `group:` and `+` settle a clash. */
function findUnit(catalog: Catalog, name: string, readGroups: () => Groups): readonly Toolset[] {
  if (name.startsWith("+") || catalog.toolsets.has(name)) return findToolsets(catalog, name);
  const group = name.replace(/^group:/, "");
  const ids = readGroups().get(group);
  if (!ids && catalog.tools.has(name) && matching([...catalog.toolsets.values()], name).length === 0) {
    throw new Refusal(`${quoted(name)} is a tool, not a toolset. Name it in tools.`);
  }
  if (!ids) return findToolsets(catalog, name);
  const { installed } = membersOf(catalog, ids);
  if (installed.length > 0) return installed;
  throw new Refusal(
    `No toolset of the group ${quoted(group)} is installed here. The user can install or connect them.`,
  );
}

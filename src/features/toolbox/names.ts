import type { Catalog } from "../../policy/catalog.ts";
import { type Groups, membersOf } from "../../policy/groups.ts";
import { findToolsets, matching, shortNames } from "../../policy/names.ts";
import type { Tool } from "../../policy/tool.ts";
import type { Toolset } from "../../policy/toolset.ts";
import { Refusal } from "../../util/refusal.ts";
import { listed, nearest, quoted } from "../../util/text.ts";
import type { Call } from "./parameters.ts";
import { bareName } from "./words.ts";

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
      if (!catalog.tools.has(name) && (indexed.has(name) || catalog.toolsets.has(name))) {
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

function findTool({ tools }: Catalog, name: string): Tool {
  const tool = tools.get(name);
  if (tool) return tool;
  const prefixed = [...tools.values()].filter((tool) => bareName(tool) === name).map((tool) => tool.name);
  const near = prefixed.length > 0 ? listed(prefixed, 3) : nearest(name, [...tools.keys()]);
  throw new Refusal(
    `Unknown tool ${quoted(name)}. ${near ? `Did you mean ${near}? ` : ""}` +
      "The search action finds tools; the user can install or connect what is missing, then /reload.",
  );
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

import { readGroup, readGroups } from "../config/groups-file.ts";
import type { Host } from "../pi/host.ts";
import { findToolsets, matching, shortNames } from "../policy/names.ts";
import type { Unit } from "../policy/plans/focus.ts";
import { isBuiltIn } from "../policy/tool.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { plural } from "../util/text.ts";
import { oneOf, type Parameter, type Suggestion } from "./command.ts";

export const STATE = oneOf("on", "off", "auto");

/** A plus marks a toolset and a bare word a group, so the two may share a name. */
export function toolsetParameter(host: Host): Parameter {
  return {
    label: "+<toolset>",
    read: (word) => (word.startsWith("+") ? word : undefined),
    suggest: (typed) => {
      const { catalog } = host.refresh();
      const [meant, rival] = typed.startsWith("+") ? matching([...catalog.toolsets.values()], typed.slice(1)) : [];
      const spelledOut = /^\+tbox\./i.test(typed);
      return [...shortNames(catalog)].map(([id, short]) => ({
        value: `+${spelledOut ? id : short}`,
        description: id,
        meant: id === meant?.id && !rival,
      }));
    },
  };
}

export function groupParameter(label = "<group>"): Parameter {
  return { label, read: (word) => (word.startsWith("+") ? undefined : word), suggest: suggestGroups };
}

export function unitParameter(host: Host): Parameter {
  const toolset = toolsetParameter(host);
  return {
    label: "<group|+toolset>",
    read: (word) => word,
    suggest: (typed) => [...suggestGroups(), ...(toolset.suggest?.(typed) ?? [])],
  };
}

export function toolParameter(host: Host, label: string): Parameter {
  return {
    label,
    read: (word) => (word.startsWith("+") ? undefined : word),
    suggest: () => {
      const { tools, ownerOf } = host.refresh().catalog;
      const togglable = [...tools.values()].filter((tool) => !isBuiltIn(tool));
      return togglable.map(({ name }) => ({ value: name, description: ownerOf.get(name)?.id }));
    },
  };
}

export function findUnit({ catalog }: Snapshot, word: string): Unit {
  if (!word.startsWith("+")) return { label: `group:${word}`, ids: readGroup(word) };
  const toolsets = findToolsets(catalog, word);
  return { label: toolsets.length === 1 ? toolsets[0].id : word.slice(1), ids: toolsets.map(({ id }) => id) };
}

function suggestGroups(): Suggestion[] {
  try {
    return [...readGroups()].map(([name, ids]) => ({
      value: name,
      description: `group of ${plural(ids.length, "toolset")}`,
    }));
  } catch {
    // A corrupt file must not cost the other completions. Running a group command names the cause.
    return [];
  }
}

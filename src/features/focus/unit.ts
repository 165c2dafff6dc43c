import { suggestGroups, toolsetParameter } from "../../commands/parameters.ts";
import { readGroup } from "../../config/groups-file.ts";
import { findToolsets } from "../../policy/names.ts";
import type { Unit } from "../../policy/plans/focus.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Needs, Parameter } from "../feature.ts";

export function unitParameter(session: Needs<"refresh">): Parameter {
  const toolset = toolsetParameter(session);
  return {
    label: "<group|+toolset>",
    read: (word) => word,
    suggest: (typed) => [...suggestGroups(), ...(toolset.suggest?.(typed) ?? [])],
  };
}

export function findUnit({ catalog }: Snapshot, word: string): Unit {
  if (!word.startsWith("+")) return { label: `group:${word}`, ids: readGroup(word) };
  const toolsets = findToolsets(catalog, word);
  return { label: toolsets.length === 1 ? toolsets[0].id : word.slice(1), ids: toolsets.map(({ id }) => id) };
}

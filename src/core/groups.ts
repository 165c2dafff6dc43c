import type { Catalog } from "./catalog.ts";
import { Refusal } from "./refusal.ts";
import { nearest, quoted } from "./text.ts";
import type { Toolset } from "./toolset.ts";
import { namedBy, withAnyVersion } from "./toolset-ids.ts";

/** Stored toolset ids by group name. */
export type Groups = ReadonlyMap<string, readonly string[]>;

export interface GroupMembers {
  readonly installed: readonly Toolset[];
  /** Stored ids that nothing here answers to. */
  readonly missing: readonly string[];
}

export function membersOf({ toolsets }: Catalog, ids: readonly string[]): GroupMembers {
  const installed = [...toolsets.values()].filter(namedBy(ids));
  const answered = new Set(installed.flatMap(({ id, legacyId }) => [id, legacyId]));
  return { installed, missing: ids.filter((id) => !answered.has(withAnyVersion(id))) };
}

/** A group's stored ids. Names are case-sensitive. */
export function findGroup(groups: Groups, name: string): readonly string[] {
  const ids = groups.get(name) ?? groups.get(name.normalize());
  if (ids) return ids;
  const near = nearest(name, [...groups.keys()]);
  const hint = near === undefined ? "There are no groups yet." : `Did you mean ${quoted(near)}?`;
  throw new Refusal(`Unknown group ${quoted(name)}. ${hint} A toolset is written with a plus: +${name}`);
}

import { Refusal } from "../util/refusal.ts";
import { nearest, quoted } from "../util/text.ts";
import type { Catalog } from "./catalog.ts";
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
  return { installed, missing: [...new Set(ids)].filter((id) => !answered.has(withAnyVersion(id))) };
}

/** A name as it is stored. Case matters, but not whether an accent was typed as one character or as two. */
export function storedName(names: readonly string[], typed: string): string | undefined {
  return names.includes(typed) ? typed : names.find((name) => name.trim().normalize() === typed.normalize());
}

/** A group's stored ids. */
export function findGroup(groups: Groups, typed: string): readonly string[] {
  const names = [...groups.keys()];
  const ids = groups.get(storedName(names, typed) ?? typed);
  if (ids) return ids;
  const near = nearest(typed, names);
  const hint = near === undefined ? "There are no groups yet." : `Did you mean ${quoted(near)}?`;
  throw new Refusal(`Unknown group ${quoted(typed)}. ${hint} A toolset is written with a plus, as in +name.`);
}

export function emptyGroupRefusal(name: string): Refusal {
  return new Refusal(`The group ${name} is empty. Fill it with /tbox group ${name} add +<toolset>.`);
}

import type { Catalog } from "../../policy/catalog.ts";
import { membersOf } from "../../policy/groups.ts";
import { withDependents, withRequirements } from "../../policy/requires.ts";
import { namedBy, withAnyVersion } from "../../policy/toolset-ids.ts";

type Ids = readonly string[];

/** A change, not a new list, so that it can be laid over what another process stored meanwhile. */
export interface GroupEdit {
  readonly add?: Ids;
  readonly drop?: Ids;
}

export interface EditedGroup {
  /** To be stored. */
  readonly ids: Ids;
  /** Requirements that came in, and dependents that went out, without being named. */
  readonly pulled: Ids;
  readonly pushed: Ids;
}

/** The toolsets that stored ids stand for here, each by its own id, and the ids that are missing here. */
export function selectionOf(catalog: Catalog, ids: Ids): Set<string> {
  const { installed, missing } = membersOf(catalog, ids);
  return new Set([...installed.map(({ id }) => id), ...missing]);
}

/** The result is closed under `requires`. An id that is missing here goes only if the edit names it. */
export function editGroup(catalog: Catalog, stored: Ids, { add = [], drop = [] }: GroupEdit): EditedGroup {
  const { toolsets } = catalog;
  const before = selectionOf(catalog, stored);
  const installedDrops = drop.filter((id) => toolsets.has(id));
  const leaving = withDependents(toolsets, installedDrops).union(new Set(drop));
  const after = withRequirements(toolsets, [...before.difference(leaving), ...add]);
  return {
    ids: idsToStore(catalog, stored, after, before.difference(after)),
    pulled: [...after.difference(before).difference(new Set(add))],
    pushed: [...before.difference(after).difference(new Set(drop))],
  };
}

export function editBetween(catalog: Catalog, from: Ids, to: Ids): Required<GroupEdit> {
  const [before, after] = [selectionOf(catalog, from), selectionOf(catalog, to)];
  return { add: [...after.difference(before)], drop: [...before.difference(after)] };
}

/** A lumped or versioned id of pi-tbox's stays as it was written, until a toolset that it stands for leaves. */
function idsToStore(
  { toolsets }: Catalog,
  stored: Ids,
  selection: ReadonlySet<string>,
  left: ReadonlySet<string>,
): string[] {
  const outdated = new Set([...left].map((id) => toolsets.get(id)?.legacyId));
  const kept = stored.filter((id) => !left.has(id) && !outdated.has(withAnyVersion(id)));
  const isCovered = namedBy(kept);
  const uncovered = [...selection].filter((id) => {
    const toolset = toolsets.get(id);
    return !toolset || !isCovered(toolset);
  });
  return [...new Set([...kept, ...uncovered])];
}

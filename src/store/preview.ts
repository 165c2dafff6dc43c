import { isOff } from "../policy/concealed.ts";
import { activeSets } from "../policy/drift.ts";
import type { Entry } from "../policy/entries.ts";
import { policyAfter } from "../policy/plan.ts";
import { chosenState } from "../policy/resolve.ts";
import type { Tool } from "../policy/tool.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { metered } from "./metering.ts";
import type { Snapshot } from "./snapshot.ts";

/** The snapshot as it would be once the entries were committed. Nothing is written. */
export function snapshotAfter(snapshot: Snapshot, entries: readonly Entry[]): Snapshot {
  const policy = policyAfter(snapshot, entries);
  const { catalog, raised } = policy;
  const lowered = snapshot.raised.filter((name) => !raised.includes(name) && chosenState(policy, name) === undefined);
  const woken = [...snapshot.masked.keys()].filter(
    (name) => isOff(snapshot, name) && (snapshot.expected.has(name) || name === TOOLBOX_TOOL),
  );
  const wanted = [...snapshot.enabled, ...woken, ...raised.filter((name) => !snapshot.isExcluded(name))];
  const live = {
    ...snapshot,
    ...policy,
    ...activeSets(
      policy,
      wanted.filter((name) => !isOff(policy, name) && !lowered.includes(name)),
    ),
  };

  const descriptions: Record<string, string> = Object.assign(
    {},
    ...snapshot.effects.map(({ describeTools }) => describeTools?.(live)),
  );
  const described = [...catalog.internalTools].map(([name, tool]): [string, Tool] => [
    name,
    { ...tool, description: descriptions[name] ?? tool.description },
  ]);
  return metered({ ...live, catalog: { ...catalog, internalTools: new Map(described) } }, snapshot);
}

import { concealedIn } from "../../policy/concealed.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { Outlook } from "../../store/cache.ts";
import { describeSetback, outlookOf } from "../../store/cache.ts";
import { offeredTools } from "../../store/metering.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { sum } from "../../util/lists.ts";

/** What putting toolsets on demand adds to a request, at most: their names in the index, and `toolbox` for the first. */
export function onDemandChars({ catalog, active, costOf }: Snapshot, ids: readonly string[]): number {
  const names = ids.flatMap((id) => [id, ...(catalog.toolsets.get(id)?.tools ?? [])]);
  const toolbox = ids.length > 0 && !active.has(TOOLBOX_TOOL) ? costOf(TOOLBOX_TOOL) : 0;
  return toolbox + sum(names.map((name) => name.length + 1));
}

/** What cutting these toolsets and tools would do to the bill of the session that is open. */
export function outlookOfCuts(
  snapshot: Snapshot,
  cuts: readonly { kind: string; id: string; cut?: string }[],
): Outlook {
  const { catalog } = snapshot;
  const toolsOf = ({ kind, id }: (typeof cuts)[number]): readonly string[] =>
    kind === "tool" ? [id] : (catalog.toolsets.get(id)?.tools ?? []);
  const gone = new Set(cuts.flatMap(toolsOf));
  const onDemand = cuts.filter(({ cut }) => cut === "auto");
  const toolbox = onDemand.length > 0 ? [TOOLBOX_TOOL] : [];
  const demanded = new Set(onDemand.flatMap(toolsOf));
  const waiting = [...snapshot.enabled].filter(
    (name) => demanded.has(name) || !(gone.has(name) || snapshot.active.has(name)),
  );
  const concealed = concealedIn(snapshot, () => snapshot.active).union(demanded);
  const offered = [...new Set([...offeredTools(snapshot).filter((name) => !gone.has(name)), ...toolbox])];
  const masked = new Map([...snapshot.masked, ...[...gone].map((name) => [name, "rule"] as const)]);
  return outlookOf(snapshot, { offered, masked, waiting, concealed });
}

/** Blank unless the cuts would raise the bill of the session that is open. */
export function describeTiming(outlook: Outlook | null): string {
  if (!outlook || outlook.lowersBill) return "";
  return `Cut after /new, not in this session: ${describeSetback(outlook)}.`;
}

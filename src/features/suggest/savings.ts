import { onDemandSkillChars } from "../../cost/skills.ts";
import { concealedIn } from "../../policy/concealed.ts";
import { skillNamedBy } from "../../policy/skills.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import type { Outlook } from "../../store/cache.ts";
import { describeSetback, outlookOf } from "../../store/cache.ts";
import { offeredTools } from "../../store/metering.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { sum } from "../../util/lists.ts";

/** What putting toolsets and skills on demand adds to a request, at most: their names, and `toolbox` for the first. */
export function onDemandChars({ catalog, active, costOf }: Snapshot, ids: readonly string[]): number {
  const skills = ids.flatMap((id) => skillNamedBy(id) ?? []);
  const names = ids.flatMap((id) => (skillNamedBy(id) ? [] : [id, ...(catalog.toolsets.get(id)?.tools ?? [])]));
  const toolbox = ids.length > 0 && !active.has(TOOLBOX_TOOL) ? costOf(TOOLBOX_TOOL) : 0;
  return toolbox + onDemandSkillChars(skills) + sum(names.map((name) => name.length + 1));
}

/** What cutting these toolsets, tools and skills would do to the bill of the session that is open. */
export function outlookOfCuts(
  snapshot: Snapshot,
  cuts: readonly { kind: string; id: string; cut?: "off" | "auto" }[],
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
  const skillCuts = new Map(
    cuts.flatMap(({ kind, id, cut }) => (kind === "skill" ? [[skillNamedBy(id), cut ?? "off"]] : [])),
  );
  const skills = snapshot.skills.map((skill) => ({ ...skill, state: skillCuts.get(skill.name) ?? skill.state }));
  return outlookOf(snapshot, { offered, masked, waiting, concealed, skills });
}

/** Blank unless the cuts would raise the bill of the session that is open. */
export function describeTiming(outlook: Outlook | null): string {
  if (!outlook || outlook.lowersBill) return "";
  return `Cut after /new, not in this session: ${describeSetback(outlook)}.`;
}

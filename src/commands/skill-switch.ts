// Switches skills, and says what that does. The command and the screen's keys both come here.
import type { Receipt } from "../pi/commit.ts";
import type { Needs } from "../pi/session.ts";
import { toolboxAbsence } from "../policy/catalog.ts";
import { planSkillRules, skillMatcher } from "../policy/plans/skill-rule.ts";
import { readsSkills, skillNamedBy } from "../policy/skills.ts";
import { TOOLBOX_TOOL } from "../policy/tool.ts";
import { STATE_WORDS, type ToolsetState } from "../policy/toolset.ts";
import { movedSkills } from "../store/changes.ts";
import { skillChars } from "../store/skills.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { labelled, listed, plural } from "../util/text.ts";
import type { NamedCall } from "./controls.ts";
import { describeEffect } from "./effect.ts";

/** Commits, and gives the reply. */
export function commitSkills(
  session: Needs<"refresh" | "commit">,
  { ctx, line }: Pick<NamedCall, "ctx" | "line">,
  typed: readonly string[],
  state: ToolsetState,
): string {
  // Users know a skill as /skill:name.
  const patterns = typed.map((word) => (skillNamedBy(word.trim().replace(/^\//, "")) ?? word).trim());
  const receipt = session.commit(planSkillRules(session.refresh(), patterns, state), { command: line });
  const { before, after } = receipt;
  const hasMoved = movedSkills(before, after).length > 0;
  const price = [
    ...describeEffect(before, after),
    describeToolboxCost(before, after),
    ctx.isIdle() ? "" : "Pi has fixed the skills of the run in progress, so this applies from your next prompt.",
  ];
  return [...describeRules(receipt, patterns, state), ...(hasMoved ? price : [])].filter(Boolean).join("\n");
}

function describeRules({ before, after }: Receipt, patterns: readonly string[], state: ToolsetState): string[] {
  const matching = skillMatcher(after);
  const matches = patterns.map((pattern) => ({ pattern, skills: matching(pattern) }));
  const moved = new Set(movedSkills(before, after));
  const groups = Object.groupBy(new Set(matches.flatMap(({ skills }) => skills)), (skill) => {
    if (moved.has(skill)) return "moved";
    return skill.isManual ? "manual" : skill.state === state ? "already" : "stuck";
  });
  const namesOf = (group: keyof typeof groups): string[] => groups[group]?.map(({ name }) => name) ?? [];
  const unmatched = matches.flatMap(({ pattern, skills }) => (skills.length > 0 ? [] : pattern));
  const count = plural(moved.size, "skill");
  const [first] = moved;
  const isAsAsked = first?.state === state;
  return [
    labelled(
      isAsAsked && state === "auto" ? `${count} now on demand` : `${count} turned ${first?.state}`,
      namesOf("moved"),
    ),
    labelled(`Already ${STATE_WORDS[state]}`, moved.size > 0 ? [] : namesOf("already")),
    labelled("Never in the prompt, as their files set disable-model-invocation", namesOf("manual")),
    unmatched.length > 0 ? `No skill matches ${listed(unmatched)} now. The rule covers any that appear later.` : "",
    state === "auto" ? (toolboxAbsence(after.catalog) ?? "") : "",
    state === "off" && first ? `/skill:${first.name} still works, as that is you asking.` : "",
    state === "off" || readsSkills(after.enabled) ? "" : "With neither read nor bash, no skill is in the prompt.",
  ];
}

/** On demand is no saving by itself. */
function describeToolboxCost(before: Snapshot, after: Snapshot): string {
  const isBrought = !before.active.has(TOOLBOX_TOOL) && after.active.has(TOOLBOX_TOOL);
  const wereOn = before.skills.every(({ state }, at) => state !== "off" || after.skills[at]?.state === "off");
  return isBrought && wereOn && skillChars(after) + after.costOf(TOOLBOX_TOOL) > skillChars(before)
    ? "That raises the bill: toolbox costs more than these skills do. Leave them on, or put more on demand too."
    : "";
}

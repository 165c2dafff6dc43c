// The step that Context offers: skills that every request pays for, and that nothing has used, go on demand.
import { tokensIn } from "../../cost/estimate.ts";
import { planSkillRules } from "../../policy/plans/skill-rule.ts";
import { ALL_SKILLS } from "../../policy/skills.ts";
import { outlookOf } from "../../store/cache.ts";
import { setupOf } from "../../store/metering.ts";
import { snapshotAfter } from "../../store/preview.ts";
import { selectSkills, skillChars } from "../../store/skills.ts";
import type { SavingStep, Snapshot } from "../../store/snapshot.ts";
import { Refusal } from "../../util/refusal.ts";
import { asArguments, plural } from "../../util/text.ts";

/** Before the first request nothing tells which skills matter, so they must be this much of it to be worth a step. */
const LARGE_PART = 0.2;

export function offerSkillStep(snapshot: Snapshot): SavingStep | undefined {
  const patterns = patternsToCut(snapshot);
  const isFirst = snapshot.history().requests === 0;
  if (patterns.length === 0 || (isFirst && !isLargePart(snapshot))) return undefined;
  const plan = planSkillRules(snapshot, patterns, "auto");
  if (plan instanceof Refusal) return undefined;
  const { chars, tokens, lowersBill } = outlookOf(snapshot, setupOf(snapshotAfter(snapshot, plan.entries)));
  const count = plural(unusedSkills(snapshot).length, "skill");
  const text = isFirst ? `Put ${count} on demand` : `Put ${count} that this session has not used on demand`;
  return lowersBill ? { command: `skill ${asArguments(patterns)} auto`, text, chars, tokens } : undefined;
}

/** `*` only where it moves no other skill: it would bring back one that is off. */
export function patternsToCut(snapshot: Snapshot): string[] {
  const unused = unusedSkills(snapshot);
  const others = snapshot.skills.filter(({ state, isManual }) => state !== "auto" && !isManual).length - unused.length;
  return unused.length > 0 && others === 0 ? [ALL_SKILLS] : unused;
}

function unusedSkills(snapshot: Snapshot): string[] {
  return selectSkills(snapshot).flatMap(({ name, state, uses }) => (state === "on" && uses === 0 ? name : []));
}

function isLargePart(snapshot: Snapshot): boolean {
  return tokensIn(skillChars(snapshot), snapshot.tariff()) >= snapshot.nextRequest().tokens * LARGE_PART;
}

// What the keys that take a step and take it back do. Each reaches the action of its command.
import { replyWithEffect } from "../../commands/effect.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
import { Refusal } from "../../util/refusal.ts";
import { labelled } from "../../util/text.ts";
import type { Action, Call, Needs, Registry } from "../feature.ts";
import { LEAN, type WhatIf } from "./what-if.ts";

export type RemedyUses = Needs<"refresh" | "commit">;

export function actionFor(whatIf: WhatIf, session: RemedyUses, registry: Registry): Action {
  const { actions, switches } = registry();
  const { remedy, patterns = [], needs } = whatIf;
  const line = `/tbox ${whatIf.command}`;
  if (needs) throw new Refusal(`${needs}, as a cap belongs to the selected model.`);

  const switchOff = (call: Call): Promise<void> => {
    const receipt = session.commit(planToolRules(session.refresh(), patterns, "off"), { command: line });
    return replyWithEffect(call, receipt, [labelled("Turned off", patterns)]);
  };
  const fold = switches.find(({ key }) => key === "fold");
  const { chooseProfile, switchSkills } = actions;
  const byRemedy: Record<WhatIf["remedy"], Action | undefined> = {
    fold: fold && { run: (call) => fold.set(call, true) },
    cap: actions.setOfferedCap,
    lean: chooseProfile && { run: (call) => chooseProfile({ ...call, line }, LEAN, true) },
    onDemand: actions.allOnDemand,
    off: { run: switchOff },
    skills: switchSkills && { run: (call) => switchSkills({ ...call, line }, patterns, "auto") },
  };
  return byRemedy[remedy] ?? refuse(line);
}

export function undoActionFor({ remedy, undo }: WhatIf, registry: Registry): Action {
  const { actions, switches } = registry();
  const { chooseProfile } = actions;
  const line = `/tbox ${undo}`;
  const fold = switches.find(({ key }) => key === "fold");
  if (remedy === "fold" && fold) return { run: (call) => fold.set(call, false) };
  if (remedy === "lean" && chooseProfile) return { run: (call) => chooseProfile({ ...call, line }, undefined, true) };
  return (undo === "undo" && actions.undo) || refuse(line);
}

/** For a feature that is not there. */
function refuse(line: string): never {
  throw new Refusal(`No key does this. Run ${line}.`);
}

// What the key of a what-if does. Each reaches the action of its command.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { replyWithEffect } from "../../commands/effect.ts";
import { modelKey } from "../../config/caps.ts";
import { planToolRules } from "../../policy/plans/tool-rule.ts";
import { Refusal } from "../../util/refusal.ts";
import { labelled } from "../../util/text.ts";
import type { Action, Call, Needs, Registry } from "../feature.ts";
import { LEAN, type WhatIf } from "./what-if.ts";

export type RemedyUses = Needs<"refresh" | "commit">;

export function actionFor(whatIf: WhatIf, session: RemedyUses, registry: Registry, ctx: ExtensionContext): Action {
  const { actions, switches } = registry();
  const { remedy, patterns = [], model } = whatIf;
  const line = `/tbox ${whatIf.command}`;
  if (remedy === "cap" && (!ctx.model || modelKey(ctx.model) !== model))
    throw new Refusal(`A cap is one model's. Select ${model} with /model, and then run ${line}.`);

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
  const action = byRemedy[remedy];
  if (!action) throw new Refusal(`No key takes this step. Run ${line}.`);
  return action;
}

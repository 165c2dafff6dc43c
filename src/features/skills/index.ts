// Skills on, on demand and off: the command, the step that Context offers, and the prompt that follows their states.
import { STATE } from "../../commands/parameters.ts";
import { commitSkills } from "../../commands/skill-switch.ts";
import { ALL_SKILLS } from "../../policy/skills.ts";
import { STATE_WORDS, type ToolsetState } from "../../policy/toolset.ts";
import type { Feature, NamedCall, Needs, Parameter, Registry } from "../feature.ts";
import { applySkillStates } from "./prompt.ts";
import { offerSkillStep, patternsToCut } from "./step.ts";

export function skills(session: Needs<"store" | "refresh" | "commit">, _registry: Registry): Feature {
  const switchSkills = (call: NamedCall, patterns: readonly string[], state: ToolsetState): Promise<void> =>
    call.reply.say(commitSkills(session, call, patterns, state));
  const names: Parameter = {
    label: "<name|glob>",
    takes: "many",
    read: (word) => word,
    suggest: () => [
      { value: ALL_SKILLS, description: "every skill" },
      ...session.store.getState().skills.map(({ name, state }) => ({ value: name, description: STATE_WORDS[state] })),
    ],
  };
  return {
    tbox: [
      {
        syntax: ["skill", names, STATE],
        summary: "Switch skills, also ones that are installed later",
        brief: "Switch skills",
        run: (invocation) => switchSkills(invocation, invocation.args(names), invocation.arg(STATE)),
      },
    ],
    actions: { switchSkills },
    step: {
      offer: offerSkillStep,
      cuts: "skills",
      run(call) {
        const patterns = patternsToCut(session.store.getState());
        return switchSkills({ ...call, line: `/tbox skill ${patterns.join(" ")} auto` }, patterns, "auto");
      },
    },
    onPrompt: (event) => applySkillStates(event, session.store.getState()),
  };
}

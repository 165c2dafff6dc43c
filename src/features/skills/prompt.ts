import type { BeforeAgentStartEvent } from "@earendil-works/pi-coding-agent";
import { NAMES_SECTION, namesText } from "../../cost/skills.ts";
import { readsSkills } from "../../policy/skills.ts";
import { hasSwitchedSkills, withSkillStates } from "../../store/skills.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** Leaves Pi only the skills that are on, and names those on demand. Pi gives each run a copy of its options. */
export function applySkillStates({ systemPromptOptions: options }: BeforeAgentStartEvent, snapshot: Snapshot): void {
  if (!hasSwitchedSkills(snapshot)) return;
  // What another extension has already taken out stays out.
  const given = new Set(options.skills.map(({ name }) => name));
  const skills = snapshot.skills.filter(({ name }) => given.has(name));
  const states = new Map(skills.map(({ name, state, isManual }) => [name, isManual ? undefined : state]));
  const waiting = [...given].filter((name) => states.get(name) === "auto");

  // An extension that came before us may have frozen the prompt, with every skill in it.
  if (options.forceSystemPrompt !== undefined)
    options.forceSystemPrompt = withSkillStates(options.forceSystemPrompt, { ...snapshot, skills });
  options.skills = options.skills.filter(({ name }) => (states.get(name) ?? "on") === "on");
  if (waiting.length > 0 && readsSkills(snapshot.enabled)) options.sections[NAMES_SECTION] = namesText(waiting);
}

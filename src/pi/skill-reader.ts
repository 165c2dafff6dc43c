// Reads Pi's skills, which it shows whole only to commands and at the start of a prompt.
import { homedir } from "node:os";
import { resolve } from "node:path";
import {
  type BuildSystemPromptOptions,
  type ExtensionAPI,
  type ExtensionContext,
  formatSkillsForPrompt,
  type Skill as PiSkill,
} from "@earendil-works/pi-coding-agent";
import { type SkillFormat, skillsDescribedIn } from "../cost/skills.ts";
import { countSkillUses } from "../policy/skill-uses.ts";
import { SKILL_PREFIX, type Skill, skillNamedBy } from "../policy/skills.ts";

export const formatSkills: SkillFormat = (skills, reader) => {
  const given = skills.map(({ name, description, path }) => ({ name, description, filePath: path }) as PiSkill);
  return formatSkillsForPrompt(given, reader).trim();
};

export function skillsOf({ skills = [] }: BuildSystemPromptOptions): Skill[] {
  return skills.map(({ name, description, filePath, disableModelInvocation }) => ({
    name,
    description,
    path: filePath,
    isManual: disableModelInvocation,
  }));
}

/** For the time before any command or prompt. Every skill is a command, but only the prompt shows which are in it. */
export function skillsInPrompt(pi: ExtensionAPI, ctx: ExtensionContext): Skill[] {
  const commands = pi.getCommands().filter(({ source }) => source === "skill");
  const described = skillsDescribedIn(commands.length > 0 ? ctx.getSystemPrompt() : "");
  return commands.flatMap(({ name: command, description = "", sourceInfo }) => {
    const name = skillNamedBy(command) ?? command;
    return described.has(name) ? { name, description, path: sourceInfo.path } : [];
  });
}

/** Under the keys `skill:<name>`, so that they can stand beside the calls of tools. */
export function readSkillUses({ sessionManager, cwd }: ExtensionContext, skills: readonly Skill[]): [string, number][] {
  if (skills.length === 0) return [];
  const whole = (path: string): string => resolve(cwd, path.replace(/^@/, "").replace(/^(~|\$HOME)(?=[\\/])/, homedir));
  const uses = countSkillUses(sessionManager.getBranch(), skills, whole);
  return [...uses].map(([name, count]) => [SKILL_PREFIX + name, count]);
}

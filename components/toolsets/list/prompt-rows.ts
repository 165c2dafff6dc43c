// The rows of what the prompt holds: the skills under one parent, and each context file.
import { SKILLS_ROW } from "../../../src/features/toolsets/listing.ts";
import { SKILL_PREFIX } from "../../../src/policy/skills.ts";
import type { ToolsetState } from "../../../src/policy/toolset.ts";
import type { FileSummary, SkillSummary } from "../../../src/store/skills.ts";
import { type ToolSummary, totalChars } from "../../../src/store/summaries.ts";
import { sum } from "../../../src/util/lists.ts";
import { toolsetLook } from "../../common/states.ts";
import type { Row } from "./row.ts";

const AS_TOOL_STATE = { on: "active", auto: "on-demand", off: "off" } as const;

/** None while no skill is installed. */
export function skillsRow(skills: readonly SkillSummary[]): Row[] {
  if (skills.length === 0) return [];
  const states = new Set(skills.filter(({ manual }) => !manual).map(({ state }) => state));
  const state: ToolsetState = states.has("on") ? "on" : states.has("auto") ? "auto" : "off";
  const row: Row = {
    kind: "skills",
    name: SKILLS_ROW,
    look: toolsetLook({ state, partial: state === "on" && states.size > 1 }),
    state,
    tools: skills.map(asTool),
    registered: skills.length,
    active: skills.filter((skill) => skill.state === "on").length,
    chars: totalChars(skills),
    fullChars: sum(skills.map(({ fullChars }) => fullChars)),
    skills,
  };
  return [row];
}

export function skillRow(skill: SkillSummary, section: Row): Row {
  const { state, chars, fullChars, manual } = skill;
  const tool = asTool(skill);
  return {
    kind: "skill",
    name: tool.name,
    look: toolsetLook({ state }),
    state,
    tools: [tool],
    registered: 1,
    active: Number(tool.active),
    chars,
    fullChars,
    note: manual ? "only by /skill" : undefined,
    section,
  };
}

/** It has no state, as the user's own instructions get no switch. */
export function fileRow({ path, chars }: FileSummary): Row {
  const look = { glyph: "·", word: "always", tone: "dim" } as const;
  const counts = { tools: [], registered: 0, active: 0 };
  return { kind: "file", name: path, look, ...counts, chars, fullChars: chars };
}

/** In this form a skill is counted and ranked as a tool is. Its uses go by the same name. */
function asTool({ name, state, fullChars }: SkillSummary): ToolSummary {
  return { name: SKILL_PREFIX + name, state: AS_TOOL_STATE[state], active: state === "on", chars: fullChars };
}

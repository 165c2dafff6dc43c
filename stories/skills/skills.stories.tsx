import { ListText } from "../../components/toolsets/list/list-text.tsx";
import { StatusSlot } from "../../components/toolsets/status-slot/status-slot.tsx";
import { Why } from "../../components/toolsets/why/why.tsx";
import { explainSkill } from "../../src/features/toolsets/explanation.ts";
import { selectListing } from "../../src/features/toolsets/listing.ts";
import { formatSkills } from "../../src/pi/skill-reader.ts";
import { ENTRY, type Entry, ownEntry } from "../../src/policy/entries.ts";
import { type Skill, skillRule } from "../../src/policy/skills.ts";
import { isBuiltIn } from "../../src/policy/tool.ts";
import type { ToolsetState } from "../../src/policy/toolset.ts";
import { FORTY_SKILLS, SAMPLE_INSTRUCTIONS, SAMPLE_SKILLS } from "../../test/support/fixtures/skills.ts";
import { SAMPLE_BASIS, type Sample, sampleSnapshot } from "../sample-snapshot.ts";
import { SAMPLE_TOOLS } from "../sample-tools.ts";
import { KEY, type Story } from "../story.ts";
import { sampleScreen } from "../toolsets/sample-screen.tsx";

function installed(descriptions: Readonly<Record<string, string>>): Skill[] {
  return Object.entries(descriptions).map(([name, description]) => ({
    name,
    description,
    path: `/agent/skills/${name}/SKILL.md`,
  }));
}

function switched(pattern: string, state: ToolsetState): Entry {
  return ownEntry(ENTRY.toolRules, { rules: [skillRule(pattern, state)] });
}

const plainPi: Sample = {
  tools: SAMPLE_TOOLS.filter(isBuiltIn),
  specs: [],
  basis: { model: { ...SAMPLE_BASIS.model, contextWindow: 24_000 } },
  contextFiles: [{ path: "/srv/importer/AGENTS.md", content: SAMPLE_INSTRUCTIONS }],
};
const forty = installed(FORTY_SKILLS);
const prompt = SAMPLE_INSTRUCTIONS + formatSkills(forty, "read");
const crowded = sampleSnapshot({ ...plainPi, skills: forty, history: { prompt } });
const mixed = sampleSnapshot({
  ...plainPi,
  skills: [
    ...installed(SAMPLE_SKILLS),
    ...installed({ publish: "Publish." }).map((one) => ({ ...one, isManual: true })),
  ],
  entries: [switched("*", "auto"), switched("pdf", "on"), switched("db-*", "off")],
  calls: { "skill:pdf": 2, read: 5 },
});
const hostile = sampleSnapshot({
  ...plainPi,
  skills: installed({ "检索\x1b[2J\nskill": `\x1b]0;owned\x07\u202eevil\r\b${"宽字符 ".repeat(30)}` }),
});
const crowdedHead = { head: () => ({ promptChars: prompt.length, cost: 0 }) };

export const stories: Story[] = [
  { name: "forty skills on a small model", element: sampleScreen({}, crowdedHead), snapshot: crowded },
  { name: "skills in three states", element: sampleScreen(), snapshot: mixed, keys: ["skills", KEY.right, KEY.down] },
  { name: "a skill with hostile text", element: sampleScreen(), snapshot: hostile, keys: ["检索"] },
  { name: "a context file", element: sampleScreen(), snapshot: mixed, keys: ["agents"] },
  {
    name: "skills as text",
    element: <ListText listing={selectListing(mixed, undefined)} flat={false} filter={undefined} />,
    text: true,
  },
  ...mixed.skills.slice(0, 1).map((skill) => ({
    name: "why a skill is on",
    element: <Why explanation={explainSkill(mixed, skill)} />,
    snapshot: mixed,
    text: true,
  })),
  { name: "slot with many skills", element: <StatusSlot />, snapshot: crowded },
  { name: "slot with skills switched", element: <StatusSlot />, snapshot: mixed },
];

// What the inspector says of skills and of context files.
import { passagesOf } from "../../../src/cost/context-files.ts";
import { percent, tokensIn } from "../../../src/cost/estimate.ts";
import { skillReasons } from "../../../src/features/toolsets/reasons.ts";
import { readsSkills, SKILL_PREFIX } from "../../../src/policy/skills.ts";
import { TOOLBOX_TOOL } from "../../../src/policy/tool.ts";
import { STATE_WORDS } from "../../../src/policy/toolset.ts";
import { skillChars } from "../../../src/store/skills.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { excerpt, grouped, listed, plural } from "../../../src/util/text.ts";
import { type Field, fieldLines } from "../../common/fields.ts";
import { type Line, strong, toned, wrapped } from "../../common/line.ts";
import { type Column, tabulated } from "../../common/table.ts";
import type { Row } from "../list/rows.ts";

/** More than any pane shows, so a text of megabytes costs no more than a short one. */
const LONGEST_TEXT = 4_000;
const MOST_HEADINGS = 200;

const HEADING_COLUMNS: readonly Column[] = [
  { grows: true },
  { align: "right", needs: 44 },
  { align: "right" },
  { width: 5, align: "right" },
];

export function inspectSkill(snapshot: Snapshot, row: Row, costs: readonly Field[], width: number): Line[] {
  const skill = snapshot.skills.find(({ name }) => SKILL_PREFIX + name === row.name);
  if (!skill) return [];
  const uses = snapshot.calls().get(row.name) ?? 0;
  const fields: Field[] = [
    ["Why", skillReasons(snapshot, skill)[0].text],
    ...costs,
    ["Used", `${uses > 0 ? plural(uses, "time") : "never"} in this session`],
    ["File", skill.path],
  ];
  return [
    ...fieldLines(fields, width),
    [strong("Description")],
    ...wrapped(excerpt(skill.description, LONGEST_TEXT), width),
  ];
}

export function inspectSkills(
  snapshot: Snapshot,
  { skills = [], chars }: Row,
  costs: readonly Field[],
  width: number,
): Line[] {
  const byState = [...Map.groupBy(skills, ({ state }) => state)];
  const used = skills.filter(({ uses }) => uses > 0).map(({ name }) => name);
  const introduction = skills.length === snapshot.skills.length ? skillChars(snapshot) - chars : 0;
  const isToolboxTheirs = snapshot.active.has(TOOLBOX_TOOL) && snapshot.skills.some(({ state }) => state === "auto");
  const besides = [
    introduction > 0 && `${tokensText(snapshot, introduction)} that introduce them`,
    isToolboxTheirs && `${tokensText(snapshot, snapshot.costOf(TOOLBOX_TOOL))} for toolbox`,
  ];
  const fields: Field[] = [
    ...costs,
    ["Besides", besides.filter(Boolean).join(", and ")],
    ["States", byState.map(([state, { length }]) => `${grouped(length)} ${STATE_WORDS[state]}`).join(", ")],
    ["Used", listed(used, 20) || "none in this session"],
  ];
  const about = readsSkills(snapshot.enabled)
    ? "On demand, only a skill's name is in the prompt. A key here switches them all."
    : "With neither read nor bash, Pi leaves every skill out of the prompt.";
  return [...fieldLines(fields, width), ...wrapped(about, width)];
}

/** The dearest heading comes first, so that its owner sees what to trim. */
export function inspectFile(snapshot: Snapshot, { name, chars }: Row, costs: readonly Field[], width: number): Line[] {
  const content = snapshot.contextFiles().find(({ path }) => path === name)?.content ?? "";
  const passages = passagesOf(content).sort((a, b) => b.chars - a.chars);
  const tariff = snapshot.tariff();
  const rows = passages
    .slice(0, MOST_HEADINGS)
    .map((passage): Line[] => [
      [passage.heading === null ? toned("muted", "(before any heading)") : excerpt(passage.heading, 200)],
      [toned("dim", grouped(passage.line))],
      [grouped(tokensIn(passage.chars, tariff))],
      [toned("muted", percent(passage.chars / chars))],
    ]);
  const heads = [[strong("By heading")], [toned("dim", "Line")], [toned("dim", "Tokens")], []];
  const more = passages.length - rows.length;
  const fields: Field[] = [...costs, ["File", name]];
  return [
    ...fieldLines(fields, width),
    ...(rows.length > 0 ? tabulated(HEADING_COLUMNS, [heads, ...rows], width) : []),
    ...(more > 0 ? [[toned("muted", `and ${plural(more, "smaller heading")}`)]] : []),
  ];
}

function tokensText({ tariff }: Snapshot, chars: number): string {
  return `~${plural(tokensIn(chars, tariff()), "token")}`;
}

import { unownedIn } from "../../../src/features/toolsets/listing.ts";
import type { GroupStatus, Status } from "../../../src/features/toolsets/status.ts";
import { isSkillRule } from "../../../src/policy/skills.ts";
import { stateSetBy } from "../../../src/policy/tool-rules.ts";
import { timeLeft } from "../../../src/store/loans.ts";
import type { ToolsetSummary } from "../../../src/store/summaries.ts";
import { excerpt, labelled, listed, plural } from "../../../src/util/text.ts";
import { type Line, toned, widest, widthOf, wrapped } from "../../common/line.ts";
import { marked, type StateLook, TOOL_LOOKS, toolsetLook } from "../../common/states.ts";
import { type Column, tabulated } from "../../common/table.ts";
import { skillsRow } from "../list/prompt-rows.ts";
import { BUILT_IN_ROW, countOf, managedRow, type Row, stateCell, toolRow, toolsetRow } from "../list/rows.ts";

const TIER_WORDS = {
  focus: "focus",
  session: "session",
  profile: "profile",
  project: "project pin",
  global: "global pin",
  default: "",
};
const BUILT_IN: StateLook = { glyph: "·", word: "", tone: "muted" };

const TOOL_COLUMNS: readonly Column[] = [
  { grows: true },
  {},
  { needs: 72 },
  { align: "right", needs: 46 },
  { align: "right", needs: 54 },
];

/** Toolsets, and what belongs to none. They are one table, so that their columns line up. */
export function toolTables(
  status: Status,
  sizeOf: (chars: number) => string,
  width: number,
): [toolsets: Line[], others: Line[]] {
  const { toolsets, builtIn, piManaged, skills, drift, stillSent } = status;
  const drifting = new Set(drift.map(({ id }) => id));
  const stale = new Set(stillSent.tools);
  const off = builtIn.filter(({ state }) => state === "off").map(({ name }) => name);
  // A long note would take its room from the names.
  const offNote = excerpt(labelled("off", off), Math.floor(width / 3));
  const rows = [
    ...toolsets.map((toolset) => annotatedRow(toolset, drifting.has(toolset.id), stale)),
    ...(builtIn.length > 0 ? [{ ...managedRow(BUILT_IN_ROW, builtIn), look: BUILT_IN, note: offNote }] : []),
    ...unownedIn({ toolsets, piManaged }).map((tool) => toolRow(tool)),
    ...skillsRow(skills),
  ];
  const cells = rows.map((row) => cellsOf(row, sizeOf(row.chars)));
  const lines = snug(TOOL_COLUMNS, cells, width);
  const none = wrapped("No extension or MCP server has brought tools.", width, { tone: "muted" });
  return [toolsets.length > 0 ? lines.slice(0, toolsets.length) : none, lines.slice(toolsets.length)];
}

export function loanLines({ loans }: Status, width: number): Line[] {
  const rows = loans.map((loan) => [
    [...marked(TOOL_LOOKS.borrowed, loan.tool), toned("dim", loan.reason && `  ${loan.reason}`)],
    [toned("muted", timeLeft(loan))],
  ]);
  return snug([{ grows: true }, { align: "right" }], rows, width);
}

export function ruleLines({ toolRules }: Status, width: number): Line[] {
  const rows = toolRules.map((rule) => {
    const { pattern, tier, matches } = rule;
    const look = toolsetLook({ state: stateSetBy(rule) });
    const noun = isSkillRule(rule) ? "skill" : "tool";
    const counted = matches > 0 ? plural(matches, noun) : `no ${noun} yet`;
    return [marked(look, pattern), stateCell({ look }), [toned("dim", TIER_WORDS[tier])], [toned("muted", counted)]];
  });
  return snug([{ grows: true }, {}, { needs: 60 }, { align: "right", needs: 46 }], rows, width);
}

export function groupLines({ groups }: Status, width: number): Line[] {
  if (!groups) return wrapped("Unknown: the groups file cannot be read.", width, { tone: "warning" });
  if (groups.length === 0) return wrapped("None. /tbox group <name> edit makes one.", width, { tone: "muted" });
  const rows = groups.map(({ state, ...group }: GroupStatus) => {
    const look = state === "empty" ? { ...BUILT_IN, word: state } : toolsetLook({ state });
    const absent = group.missing.map((id) => `${id} (missing)`);
    const members = listed([...group.toolsets, ...absent], 20);
    return [marked(look, group.name), stateCell({ look }), [toned("dim", members)]];
  });
  const longestName = widest(rows, ([name = []]) => widthOf(name));
  return tabulated([{ width: Math.min(longestName, Math.floor(width / 2)) }, {}, { grows: true }], rows, width);
}

/** No wider than its content, so that on a wide screen a name stays near its figures. */
function snug(columns: readonly Column[], rows: readonly Line[][], width: number): Line[] {
  const natural = tabulated(columns, rows, Infinity);
  return natural.every((line) => widthOf(line) <= width) ? natural : tabulated(columns, rows, width);
}

function annotatedRow(toolset: ToolsetSummary, drifts: boolean, stale: ReadonlySet<string>): Row {
  const look = toolsetLook(toolset);
  const borrowed = toolset.tools.filter(({ state }) => state === "borrowed").length;
  const notes = [
    TIER_WORDS[toolset.decidedBy],
    toolset.tools.length === 0 && "not connected",
    toolset.scriptOnly && "scripts",
    borrowed > 0 && `${borrowed} borrowed`,
    drifts && "drift",
    toolset.tools.some(({ name }) => stale.has(name)) && "still sent",
  ];
  const row = { ...toolsetRow(toolset), look: drifts ? { ...TOOL_LOOKS.missing, word: look.word } : look };
  return { ...row, note: notes.filter(Boolean).join(", ") };
}

function cellsOf(row: Row, size: string): Line[] {
  return [
    marked(row.look, row.name),
    stateCell(row),
    [toned("dim", row.note ?? "")],
    [toned("muted", countOf(row))],
    [toned(row.active > 0 ? undefined : "dim", size)],
  ];
}

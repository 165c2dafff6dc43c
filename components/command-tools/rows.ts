import type { DefinitionRow, DefinitionState, JobRow, Report } from "../../src/features/command-tools/report.ts";
import { oneLine, plural } from "../../src/util/text.ts";
import { type Line, toned } from "../common/line.ts";
import { type StateLook, TOOL_LOOKS } from "../common/states.ts";

export type Row = JobRow | DefinitionRow;

export const TITLE = "Command tools";

const LOOKS: Readonly<Record<DefinitionState, StateLook>> = {
  on: TOOL_LOOKS.active,
  off: TOOL_LOOKS.off,
  excluded: TOOL_LOOKS.excluded,
  invalid: { glyph: "!", word: "invalid", tone: "error" },
  skipped: { glyph: "×", word: "skipped", tone: "error" },
  untrusted: { glyph: "?", word: "untrusted", tone: "warning" },
  shadowed: { glyph: "·", word: "shadowed", tone: "dim" },
};
const RUNNING: StateLook = { glyph: "▸", word: "running", tone: "accent" };
const NO_PROGRAM: StateLook = { glyph: "!", word: "can't run", tone: "warning" };

export function keyOf(row: Row): string {
  return "job" in row ? row.job : row.path;
}

export function lookOf(row: Row): StateLook {
  if ("job" in row) return RUNNING;
  return row.state === "on" && row.problem ? NO_PROGRAM : LOOKS[row.state];
}

export function placeOf(row: Row): string {
  if (!("job" in row)) return row.scope;
  return `${Math.floor(row.seconds / 60)}:${String(row.seconds % 60).padStart(2, "0")}`;
}

/** What the row is about, in one line. */
export function gistOf(row: Row): string {
  if ("job" in row) return oneLine(row.input);
  const { problem, path, state, definition } = row;
  // Before trusting a definition, what it would run matters more than what it says of itself.
  if (state === "untrusted" && definition) return oneLine(commandLine(definition));
  const cause = problem?.replace(`${path}: `, "").replace(`${path}:`, "line ");
  return oneLine(cause ?? definition?.description ?? definition?.usage ?? "");
}

export function commandLine({ command, args, input }: NonNullable<DefinitionRow["definition"]>): string {
  const words = [command, ...args].map((word) => (/^[^\s"'\p{C}]+$/u.test(word) ? word : JSON.stringify(word)));
  return [...words, input === "arg" ? "<input>" : "< input"].join(" ");
}

export function summaryOf({ definitions, jobs }: Report): Line {
  const counts = [...Map.groupBy([...definitions, ...jobs], lookOf)];
  if (counts.length === 0) return [];
  if (counts.length > 4) {
    const working = definitions.filter((row) => lookOf(row) === LOOKS.on).length;
    return [toned("muted", `${working} of ${plural(definitions.length, "definition")} on`)];
  }
  return counts.flatMap(([{ word, tone }, rows], index) => [
    toned("muted", index === 0 ? "" : " · "),
    toned(tone, `${rows.length} ${word}`),
  ]);
}

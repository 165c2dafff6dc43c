import type { DefinitionRow, Report } from "../../src/features/command-tools/report.ts";
import { grouped } from "../../src/util/text.ts";
import { type Field, fieldLines } from "../common/fields.ts";
import { type Line, wrapped } from "../common/line.ts";
import { commandLine, lookOf, type Row } from "./rows.ts";

/** The same for every row, so that the values do not shift as the cursor moves. */
const LABEL_WIDTH = 7;

/** All that is known of a row, the most pressing first. */
export function detailLines(row: Row, width: number): Line[] {
  if (!("job" in row)) return fieldLines(definitionFacts(row), width, LABEL_WIDTH);
  const facts: Field[] = [
    ["Job", row.job],
    ["Process", row.pid?.toString()],
    ["Input", row.input],
  ];
  return fieldLines(facts, width, LABEL_WIDTH);
}

export function emptyLines({ folders }: Report, width: number): Line[] {
  const intro = "No definitions yet. A TOML file turns any program into a tool for the model's scripts.";
  const facts: Field[] = [
    ["Start", "/dynamic-tools new <name>", { tone: "accent" }],
    ["Global", folders.global],
    ["Project", folders.project],
  ];
  return [...wrapped(intro, width), [], ...fieldLines(facts, width, LABEL_WIDTH)];
}

function definitionFacts(row: DefinitionRow): Field[] {
  const { state, problem, path, toolset, definition } = row;
  const yieldTimeMs = definition?.yieldTimeMs;
  const inPrompt = state === "on" && definition?.deferLoading === false;
  return [
    // The warning above the list says why it is untrusted.
    ["Problem", state === "untrusted" ? undefined : problem, { tone: state === "off" ? "error" : lookOf(row).tone }],
    ["Runs", definition && commandLine(definition)],
    ["Usage", definition?.usage],
    ["About", definition?.description],
    ["Output", definition?.output],
    ["Yields", yieldTimeMs === undefined ? undefined : `a job after ${grouped(yieldTimeMs)} ms`],
    ["Prompt", inPrompt ? "has its usage" : undefined],
    ["File", path],
    ["Toolset", toolset],
  ];
}

import { tokensIn } from "../../../src/cost/estimate.ts";
import { envelopeChars, textChars } from "../../../src/cost/wire.ts";
import { toolReasons, toolsetReasons } from "../../../src/features/toolsets/reasons.ts";
import { READING_TOOLS } from "../../../src/policy/profile.ts";
import { signatureOf } from "../../../src/policy/signature.ts";
import type { Tool } from "../../../src/policy/tool.ts";
import { isBuiltIn, isLowRisk, withoutServer } from "../../../src/policy/tool.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { objectIn } from "../../../src/util/json.ts";
import { sum } from "../../../src/util/lists.ts";
import { excerpt, grouped, listed, plural } from "../../../src/util/text.ts";
import type { Field } from "../../common/fields.ts";
import { fieldLines } from "../../common/fields.ts";
import type { Line, Style } from "../../common/line.ts";
import { strong, toned, wrapped } from "../../common/line.ts";
import { flaggedLines } from "../../common/warnings.ts";
import type { Row } from "../list/rows.ts";
import { sourceOf } from "../list/source.ts";
import { inspectFile, inspectSkill, inspectSkills } from "./prompt-inspection.ts";

/** More than any pane shows, so a text of megabytes costs no more than a short one. */
const LONGEST_TEXT = 4_000;
const MOST_PARAMETERS = 40;

/** Why a row is in its state, where it comes from, what it costs, and what the model is told. */
export function inspect(snapshot: Snapshot, row: Row, costs: readonly Field[], width: number): Line[] {
  if (row.kind === "file") return inspectFile(snapshot, row, costs, width);
  if (row.kind === "skills") return inspectSkills(snapshot, row, costs, width);
  if (row.kind === "skill") return inspectSkill(snapshot, row, costs, width);
  const tool = row.kind === "tool" && snapshot.catalog.tools.get(row.name);
  return tool ? inspectTool(snapshot, tool, costs, width) : inspectSection(snapshot, row.section ?? row, costs, width);
}

function inspectTool(snapshot: Snapshot, tool: Tool, costs: readonly Field[], width: number): Line[] {
  const pricer = snapshot.pricer();
  const fields: Field[] = [
    ["Why", toolReasons(snapshot, tool)[0].text],
    ...costs,
    ["Source", sourceOf(snapshot, tool.name)],
    ["Risk", riskOf(snapshot, tool)],
  ];
  const part = (heading: string, chars: number, texts: readonly Line[]): Line[] =>
    texts.length > 0
      ? [
          [
            strong(heading),
            toned("muted", `  ${plural(tokensIn(chars, snapshot.tariff()), "token")}, ${grouped(chars)} chars`),
          ],
          ...texts,
        ]
      : [];
  const prose = (text: string, style?: Style): Line[] =>
    text.trim() === "" ? [] : wrapped(text.slice(0, LONGEST_TEXT).trim(), width, style);
  const notes = Object.entries(objectIn(objectIn(tool.parameters).properties))
    .slice(0, MOST_PARAMETERS)
    .flatMap(([name, field]) => {
      const { description } = objectIn(field);
      return typeof description === "string"
        ? flaggedLines("-", "muted", `${name}: ${excerpt(description, 400)}`, width)
        : [];
    });
  const lines = pricer.promptLines(tool);
  return [
    ...fieldLines(fields, width),
    ...part("Description", textChars(tool.description), prose(tool.description)),
    ...part("Parameters", pricer.declarationChars(tool) - envelopeChars(tool, pricer.basis.model), [
      ...prose(signatureOf(tool.parameters)),
      ...notes,
    ]),
    ...part(
      "Guidelines",
      sum(lines.map((line) => textChars(`- ${line}\n`))),
      lines.slice(0, MOST_PARAMETERS).flatMap((line) => flaggedLines("-", "muted", excerpt(line, 400), width)),
    ),
  ];
}

function inspectSection(snapshot: Snapshot, section: Row, costs: readonly Field[], width: number): Line[] {
  const toolset = snapshot.catalog.toolsets.get(section.name);
  const tools = section.tools.flatMap(({ name }) => snapshot.catalog.tools.get(name) ?? []);
  const isServer = section.kind === "server";
  const about = isServer
    ? `Switches this server's tools, also for calls through mcp. In a command or a profile, it is ${section.name}.`
    : toolset
      ? [
          excerpt(toolset.description ?? "", LONGEST_TEXT),
          toolset.isScriptOnly && "Only scripts and tool_search reach it, so on is on demand.",
        ]
          .filter(Boolean)
          .join(" ")
      : `Pi's own tools. ${section.open ? "Each is switched by itself." : "Open the row to switch one."}`;
  const reading = tools.filter((tool) => onlyReads(snapshot, tool)).length;
  const fields: Field[] = [
    ["Why", toolset && toolsetReasons(snapshot, toolset)[0].text],
    ...costs,
    ["Source", toolset ? sourceOf(snapshot, toolset.tools[0]) : isServer ? "pi-mcp-adapter" : "Pi"],
    [
      "Risk",
      tools.length > 0
        ? `${grouped(reading)} of ${plural(tools.length, "tool")} only read${reading === 1 ? "s" : ""}`
        : "",
    ],
    ["Requires", listed(toolset?.requires ?? [])],
    ["Id", toolset && !toolset.isAuthored ? toolset.id : ""],
    [
      "Tools",
      listed(
        section.tools.toSorted((a, b) => b.chars - a.chars).map(({ name }) => withoutServer(name)),
        40,
      ),
    ],
  ];
  return [...(about === "" ? [] : wrapped(about, width)), ...fieldLines(fields, width)];
}

function onlyReads({ lowRisk }: Snapshot, tool: Tool): boolean {
  return isLowRisk(lowRisk, tool) || (isBuiltIn(tool) && READING_TOOLS.includes(tool.name));
}

function riskOf(snapshot: Snapshot, tool: Tool): string {
  if (!onlyReads(snapshot, tool))
    return tool.annotations?.destructiveHint ? "may destroy things, its author says" : "may change things";
  return isBuiltIn(tool)
    ? "only reads"
    : `only reads, ${tool.annotations?.readOnlyHint ? "its author says" : "your settings say"}`;
}

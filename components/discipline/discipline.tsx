import type { ReactElement } from "react";
import type { Report, SearchTool } from "../../src/features/discipline/report.ts";
import { type Line, toned } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { tabulated } from "../common/table.ts";
import { warningLines } from "../common/warnings.ts";

export interface DisciplineProps {
  readonly report: Report;
}

export function Discipline({ report }: DisciplineProps): ReactElement {
  const width = useReportWidth();
  const { enabled, source, tools, section, bashRule, warnings } = report;
  const origin = source === "default" ? "the default" : `${source} settings`;
  const summary = [toned(enabled ? "success" : "dim", enabled ? "on" : "off"), toned("muted", ` (${origin})`)];
  const lines: Line[] = [
    ...warningLines(warnings, width),
    ...tabulated([{}, { grows: true }], tools.map(toolCells), width),
    [],
    ["The tool_discipline section ", sectionState(section)],
    [
      `Pi's "Use bash for file operations" rule is `,
      toned(bashRule && enabled ? "warning" : "muted", bashRule ? "in the prompt." : "not generated."),
    ],
    ...(enabled ? [] : [[toned("muted", "/tool-discipline on activates the tools and adds the section.")]]),
  ];
  return <ScrollPanel title="Search discipline" summary={summary} lines={lines} />;
}

function toolCells({ name, registered, active, note }: SearchTool): Line[] {
  const tone = active ? "success" : "dim";
  const state = active ? "active" : registered ? "registered, inactive" : "not registered";
  return [
    [toned(tone, active ? "● " : registered ? "○ " : "· "), name],
    [toned(tone, state), toned("warning", note ? ` (${note})` : "")],
  ];
}

function sectionState({ next, last }: Report["section"]): Line[number] {
  if (next) return toned("success", last ? "is in the prompt." : "is in the prompt from the next message.");
  return toned("muted", last ? "leaves the prompt with the next message." : "is not in the prompt.");
}

import type { ReactElement } from "react";
import { useTokens } from "../../hooks/use-tokens.ts";
import { emptyGroupRefusal } from "../../src/policy/groups.ts";
import type { GroupSummary } from "../../src/store/groups.ts";
import { type Line, toned, wrapped } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { marked, TOOL_LOOKS, toolsetLook } from "../common/states.ts";
import { type Column, tabulated } from "../common/table.ts";
import { costText, groupTotals, toolsText } from "./totals.ts";

export interface GroupDetailProps {
  readonly group: GroupSummary;
}

const COLUMNS: Column[] = [{ grows: true }, {}, { align: "right", needs: 50 }, { align: "right", needs: 60 }];

export function GroupDetail({ group }: GroupDetailProps): ReactElement {
  const width = useReportWidth();
  const tokensOf = useTokens();
  const rows: Line[][] = [
    ...group.toolsets.map((toolset) => {
      const look = toolsetLook(toolset);
      const figures = [toolsText([toolset]), costText([toolset], tokensOf)].map((text) => [toned("muted", text)]);
      return [marked(look, toolset.id), [toned(look.tone, look.word)], ...figures];
    }),
    ...group.missing.map((id) => [marked(TOOL_LOOKS.missing, id), [toned("warning", "missing")]]),
  ];
  const lines =
    rows.length > 0
      ? tabulated(COLUMNS, rows, width)
      : wrapped(emptyGroupRefusal(group.name).message, width, { tone: "muted" });
  return <ScrollPanel title={`Group ${group.name}`} summary={groupTotals(group, tokensOf)} lines={lines} />;
}

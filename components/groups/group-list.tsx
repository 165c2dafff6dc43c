import type { ReactElement } from "react";
import { type TokensOf, useTokens } from "../../hooks/use-tokens.ts";
import type { GroupSummary } from "../../src/store/groups.ts";
import { listed, plural } from "../../src/util/text.ts";
import { type Line, strong, toned, wrapped } from "../common/line.ts";
import { ScrollPanel, useReportWidth } from "../common/scroll-panel.tsx";
import { warningLines } from "../common/warnings.ts";
import { groupLook, groupTotals } from "./totals.ts";

export interface GroupListProps {
  readonly groups: readonly GroupSummary[];
  readonly problems: readonly string[];
}

const NO_GROUPS = "No groups yet. Make one with /tbox group <name> edit, or /tbox group <name> add +<toolset>.";

export function GroupList({ groups, problems }: GroupListProps): ReactElement {
  const width = useReportWidth();
  const tokensOf = useTokens();
  const lines = [
    ...warningLines(problems, width),
    ...groups.flatMap((group) => groupLines(group, tokensOf, width)),
    ...(groups.length + problems.length === 0 ? wrapped(NO_GROUPS, width, { tone: "muted" }) : []),
  ];
  const summary = groups.length > 0 ? [toned("muted", plural(groups.length, "group"))] : [];
  return <ScrollPanel title="Groups" summary={summary} lines={lines} />;
}

function groupLines(group: GroupSummary, tokensOf: TokensOf, width: number): Line[] {
  const { glyph, tone } = groupLook(group);
  const members = [...group.toolsets.map(({ id }) => id), ...group.missing.map((id) => `${id} (missing)`)];
  return [
    [toned(tone, `${glyph} `), strong(group.name), "  ", ...groupTotals(group, tokensOf)],
    ...(members.length > 0 ? wrapped(listed(members, Infinity), width, { tone: "muted" }, "    ") : []),
  ];
}

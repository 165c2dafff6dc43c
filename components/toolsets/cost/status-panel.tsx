import { type ReactElement, useCallback, useMemo } from "react";
import { useSelector } from "../../../hooks/use-selector.ts";
import { type TokensOf, useTokens } from "../../../hooks/use-tokens.ts";
import { type Status, type StoredGroups, selectStatus } from "../../../src/features/toolsets/status.ts";
import { describeStillSent } from "../../../src/store/cache.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { plural } from "../../../src/util/text.ts";
import { type Field, fieldLines } from "../../common/fields.ts";
import { type Line, toned } from "../../common/line.ts";
import { ScrollPanel, useReportWidth } from "../../common/scroll-panel.tsx";
import { section, spaced } from "../../common/sections.ts";
import { warningLines } from "../../common/warnings.ts";
import { savingFields, totalFields } from "./cost-fields.ts";
import { groupLines, loanLines, ruleLines, toolTables } from "./status-tables.ts";

export interface StatusPanelProps {
  readonly stored: StoredGroups;
}

export function StatusPanel({ stored }: StatusPanelProps): ReactElement {
  const status = useSelector(useCallback((snapshot: Snapshot) => selectStatus(snapshot, stored), [stored]));
  const width = useReportWidth();
  const tokensOf = useTokens();
  const lines = useMemo(() => statusLines(status, tokensOf, width), [status, tokensOf, width]);
  const summary = [toned("muted", `${plural(status.total.tokens, "token")} of tools a request`)];
  return <ScrollPanel title="Tool status" summary={summary} lines={lines} />;
}

function statusLines(status: Status, tokensOf: TokensOf, width: number): Line[] {
  const sizeOf = (chars: number): string => plural(tokensOf(chars), "token");
  const [toolsets, others] = toolTables(status, sizeOf, width);
  return spaced([
    warningLines([...status.warnings, describeStillSent(status.stillSent)].filter(Boolean), width),
    fieldLines(
      [profileField(status), focusField(status), ...totalFields(status, sizeOf), ...savingFields(status, sizeOf)],
      width,
    ),
    section("Toolsets", toolsets),
    section("Loans", loanLines(status, width)),
    section("Tool rules", ruleLines(status, width)),
    section("Built-in and pi-managed", others),
    section("Groups", groupLines(status, width)),
  ]);
}

function profileField({ profile }: Status): Field {
  return ["Profile", profile && `${profile.name}${profile.modified ? ", modified" : ""}`, { tone: "accent" }];
}

function focusField({ focus }: Status): Field {
  if (!focus) return ["Focus", "off", { tone: "muted" }];
  const text = `${focus.unit || "nothing"}, with ${plural(focus.tools, "tool")}; /tbox focus off ends it`;
  return ["Focus", text, { tone: focus.tools > 0 ? "accent" : "error" }];
}

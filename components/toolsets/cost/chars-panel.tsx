import { type ReactElement, useMemo } from "react";
import { useSelector } from "../../../hooks/use-selector.ts";
import { type Costs, selectCosts } from "../../../src/features/toolsets/costs.ts";
import { describeStillSent } from "../../../src/store/cache.ts";
import { grouped } from "../../../src/util/text.ts";
import { fieldLines } from "../../common/fields.ts";
import { type Line, toned } from "../../common/line.ts";
import { ScrollPanel, useReportWidth } from "../../common/scroll-panel.tsx";
import { spaced } from "../../common/sections.ts";
import { warningLines } from "../../common/warnings.ts";
import { savingFields, totalFields } from "./cost-fields.ts";
import { rankingLines } from "./ranking.ts";

export function CharsPanel(): ReactElement {
  const costs = useSelector(selectCosts);
  const width = useReportWidth();
  const lines = useMemo(() => charsLines(costs, width), [costs, width]);
  const summary = [toned("muted", `${grouped(costs.total.tokens)} tokens, ${inChars(costs.total.chars)} a request`)];
  return <ScrollPanel title="Tool cost" summary={summary} lines={lines} />;
}

function inChars(chars: number): string {
  return `${grouped(chars)} chars`;
}

function charsLines(costs: Costs, width: number): Line[] {
  return spaced([
    warningLines([...costs.warnings, describeStillSent(costs.stillSent)].filter(Boolean), width),
    fieldLines(totalFields(costs, inChars), width),
    rankingLines(costs.toolsets, width),
    fieldLines(savingFields(costs, inChars), width),
  ]);
}

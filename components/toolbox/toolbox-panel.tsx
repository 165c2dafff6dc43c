import { type ReactElement, useMemo } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS } from "../../hooks/keys.ts";
import { useKeymap } from "../../hooks/use-keymap.ts";
import { useSelector } from "../../hooks/use-selector.ts";
import { useTokens } from "../../hooks/use-tokens.ts";
import { useWindow } from "../../hooks/use-window.ts";
import { type Overview, selectOverview } from "../../src/features/toolbox/overview.ts";
import { toned, wrapped } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { Panel, useBodyHeight } from "../common/panel.tsx";
import { RowWindow } from "../common/row-window.tsx";
import { Rule } from "../common/rule.tsx";
import { cellsOf, columnsFor } from "./cells.ts";
import { consentRows, loanRows, toolsetRows } from "./rows.ts";
import { costLines, ToolboxReport } from "./toolbox-report.tsx";
import { type OnReturn, useReturnKeys } from "./use-return-keys.ts";
import { findingLines, verdictLine } from "./verdict.ts";

export interface ToolboxProps {
  readonly onReturn: OnReturn;
}

const NARROW = 60;
const MOST_ROWS = 20;

export function ToolboxPanel({ onReturn }: ToolboxProps): ReactElement {
  const overview = useSelector(selectOverview);
  const browsable = useEnvironment().live && overview.loans.length + overview.toolsets.length > 0;
  return browsable ? <Browser overview={overview} onReturn={onReturn} /> : <ToolboxReport overview={overview} />;
}

function Browser({ overview, onReturn }: ToolboxProps & { readonly overview: Overview }): ReactElement {
  const { width, close } = useEnvironment();
  const tokensOf = useTokens();
  const narrow = width < NARROW;
  const rows = useMemo(
    () => [
      ...loanRows(overview, tokensOf, narrow),
      ...consentRows(overview, narrow),
      ...toolsetRows(overview, tokensOf),
    ],
    [overview, tokensOf, narrow],
  );
  const body = useBodyHeight();
  const findings = findingLines(overview, width - 2).slice(0, Math.floor(body / 3));
  const head = [...costLines(overview, tokensOf, width - 2), ...findings];
  const detailHeight = body >= 10 ? 3 : body >= 7 ? 2 : 1;
  const window = useWindow(rows.length, Math.min(MOST_ROWS, body - head.length - detailHeight - 1));
  const { actions, notice } = useReturnKeys(
    window.actions,
    rows[window.cursor],
    [...overview.loans, ...overview.consents],
    onReturn,
  );
  const hints = useKeymap([...actions, { binding: KEYS.cancel, run: close, label: "close" }]);

  const [prose = "", facts = ""] = rows[window.cursor]?.detail ?? [];
  const detail = notice
    ? wrapped(notice.text, width - 2, { tone: notice.tone })
    : [...wrapped(prose, width - 2).slice(0, Math.max(1, detailHeight - 1)), [toned("muted", facts)]];
  return (
    <Panel title="Toolbox" summary={verdictLine(overview)} position={window.position} hints={hints}>
      <Lines marginLeft={1} lines={head} />
      <RowWindow rows={rows} window={window} columns={columnsFor(rows, width - 3)} cells={cellsOf} whenEmpty="" />
      <Rule />
      <Lines marginLeft={1} height={detailHeight} lines={detail} />
    </Panel>
  );
}

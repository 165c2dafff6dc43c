import type { ReactElement } from "react";
import type { ContextReport } from "../../src/features/context/report.ts";
import { Lines } from "../common/lines.tsx";
import { Panel } from "../common/panel.tsx";
import { section, spaced } from "../common/sections.ts";
import { rowLines, scaleOf } from "./cells.ts";
import { headingLines, stepLines, usageLines } from "./context-lines.ts";
import { placed, rowsOf } from "./rows.ts";

/** Every row is open, down to the tools. Single results are for the screen. */
export function ContextText({ report }: { readonly report: ContextReport }): ReactElement {
  const rows = placed(
    rowsOf(report, []),
    () => true,
    ({ tokens }) => tokens,
  );
  const lines = spaced([
    [...headingLines(report, Infinity), ...rowLines(rows, scaleOf(rows, report.total.tokens), Infinity)],
    usageLines(report, Infinity),
    section("What would save most", stepLines(report, Infinity)),
  ]);
  return (
    <Panel title="Context" hints={[]}>
      <Lines marginLeft={1} lines={lines} />
    </Panel>
  );
}

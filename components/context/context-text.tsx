import type { ReactElement } from "react";
import type { ContextReport } from "../../src/features/context/report.ts";
import { Lines } from "../common/lines.tsx";
import { Panel } from "../common/panel.tsx";
import { section, spaced } from "../common/sections.ts";
import { contextLines, stepLines } from "./context-lines.ts";

export function ContextText({ report }: { readonly report: ContextReport }): ReactElement {
  const lines = spaced([contextLines(report, Infinity), section("What would save most", stepLines(report, Infinity))]);
  return (
    <Panel title="Context" hints={[]}>
      <Lines marginLeft={1} lines={lines} />
    </Panel>
  );
}

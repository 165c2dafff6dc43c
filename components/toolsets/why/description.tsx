import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { useSnapshot } from "../../../hooks/use-selector.ts";
import { useTokens } from "../../../hooks/use-tokens.ts";
import { describeEstimate, estimate } from "../../../src/cost/estimate.ts";
import { toolsetReasons } from "../../../src/features/toolsets/reasons.ts";
import { withShortNames } from "../../../src/policy/names.ts";
import { withDependents } from "../../../src/policy/requires.ts";
import type { Toolset } from "../../../src/policy/toolset.ts";
import { summarizeToolset } from "../../../src/store/summaries.ts";
import { listed, plural } from "../../../src/util/text.ts";
import { fieldLines } from "../../common/fields.ts";
import { strong, toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { marked, toolsetLook } from "../../common/states.ts";
import { tabulated } from "../../common/table.ts";
import { stateCell, toolRow } from "../list/rows.ts";
import { sourceOf } from "../list/source.ts";

export interface DescriptionProps {
  readonly toolset: Toolset;
}

/** What `/tbox +<toolset>` says. */
export function Description({ toolset }: DescriptionProps): ReactElement {
  const { width } = useEnvironment();
  const snapshot = useSnapshot();
  const tokensOf = useTokens();
  const summary = summarizeToolset(snapshot, toolset);
  const { glyph, word, tone } = toolsetLook(summary);
  const dependents = [...withDependents(snapshot.catalog.toolsets, [toolset.id])].slice(1);
  const name = withShortNames(snapshot.catalog, toolset.id);
  const fields = fieldLines(
    [
      ["Id", name === toolset.id ? "" : toolset.id],
      ["Label", [toolset.id, name].includes(toolset.label) ? "" : toolset.label],
      ["About", toolset.description ?? ""],
      ["Source", sourceOf(snapshot, toolset.tools[0])],
      ["Because", toolsetReasons(snapshot, toolset)[0].text],
      ["Requires", listed(toolset.requires)],
      ["Required by", listed(dependents)],
      ["Tools", `${summary.active} of ${plural(summary.tools.length, "tool")} on`],
      ["Cost", summary.chars > 0 ? describeEstimate(estimate(summary.chars, snapshot.tariff())) : "nothing now"],
    ],
    width,
  );
  const tools = summary.tools.map((tool) => {
    const row = toolRow(tool);
    return [
      ["  ", ...marked(row.look, row.name)],
      stateCell(row),
      [toned("muted", plural(tokensOf(row.fullChars), "token"))],
    ];
  });
  const headline = [toned(tone, glyph), " ", strong(name), ": ", toned(tone, word)];
  return <Lines lines={[headline, ...fields, ...tabulated([{ grows: true }, {}, { align: "right" }], tools, width)]} />;
}

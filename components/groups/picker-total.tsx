import { Box } from "ink";
import type { ReactElement } from "react";
import { useTokens } from "../../hooks/use-tokens.ts";
import { strong, toned } from "../common/line.ts";
import { Lines } from "../common/lines.tsx";
import { meter } from "../common/meter.ts";
import { ONE_ROW } from "../common/rule.tsx";
import { toolsetsOf } from "./picker-rows.ts";
import { costText, fullCost, toolsText } from "./totals.ts";
import type { PickerModel } from "./use-picker.ts";

/** Keeps the meter still while the figures change. */
const FIGURES_WIDTH = 41;

/** The running cost of the selection and, where there is room, its share of what every toolset costs. */
export function PickerTotal({ rows, checked }: PickerModel): ReactElement {
  const tokensOf = useTokens();
  const selected = toolsetsOf(rows.filter(({ id }) => checked.has(id)));
  const share = fullCost(selected) / Math.max(1, fullCost(toolsetsOf(rows)));
  const dot = toned("dim", " · ");
  const figures = [
    `${checked.size} selected`,
    dot,
    toolsText(selected),
    dot,
    strong(costText(selected, tokensOf), "accent"),
  ];
  return (
    <Box {...ONE_ROW} columnGap={2}>
      <Box flexDirection="column">
        <Lines lines={[figures]} />
        <Box width={FIGURES_WIDTH} />
      </Box>
      <Box flexGrow={1} minWidth={20} maxWidth={52} marginRight={1}>
        <Lines lines={(width) => [meter(share, width, "accent")]} />
        <Lines lines={[[toned("muted", ` ${String(Math.round(share * 100)).padStart(3)}% of all`)]]} />
      </Box>
    </Box>
  );
}

import type { ReactElement } from "react";
import { useEnvironment } from "../../../hooks/environment.ts";
import { PLAIN_PALETTE } from "../../../hooks/palette.ts";
import { useSelector } from "../../../hooks/use-selector.ts";
import { selectSlot } from "../../../src/features/toolsets/slot.ts";
import { Lines } from "../../common/lines.tsx";
import { slotLine } from "./slot-line.ts";

export function StatusSlot(): ReactElement {
  const { palette } = useEnvironment();
  return <Lines lines={[slotLine(useSelector(selectSlot), palette !== PLAIN_PALETTE)]} />;
}

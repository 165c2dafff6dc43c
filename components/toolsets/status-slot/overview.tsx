import type { ReactElement } from "react";
import { useSelector } from "../../../hooks/use-selector.ts";
import { selectWarnings } from "../../../src/store/warnings.ts";
import { toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { tabulated } from "../../common/table.ts";
import { warningLines } from "../../common/warnings.ts";
import { StatusSlot } from "./status-slot.tsx";

const FIRST_STEPS = [
  ["/tbox list", "every tool, and what it costs"],
  ["/tbox context", "what fills a request, and what would save most"],
  ["/tbox status", "what is switched on, folding and the cap included"],
  ["/tbox help", "how to switch them"],
] as const;

/** What bare `/tbox` says: the slot's state, and where to go from here. */
export function Overview(): ReactElement {
  const steps = FIRST_STEPS.map(([usage, summary]) => [[toned("accent", usage)], [toned("muted", summary)]]);
  return (
    <>
      <StatusSlot />
      <Lines
        lines={[...warningLines(useSelector(selectWarnings), Infinity), [], ...tabulated([{}, {}], steps, Infinity)]}
      />
    </>
  );
}

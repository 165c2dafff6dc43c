import type { ReactElement } from "react";
import { useSelector } from "../../../hooks/use-selector.ts";
import { selectWarnings } from "../../../src/store/warnings.ts";
import { toned } from "../../common/line.ts";
import { Lines } from "../../common/lines.tsx";
import { tabulated } from "../../common/table.ts";
import { warningLines } from "../../common/warnings.ts";
import { StatusSlot } from "./status-slot.tsx";

const FIRST_STEPS = [
  ["/tbox list", "see and switch tools"],
  ["/tbox chars", "what they cost"],
  ["/tbox +<toolset> off", "or on, or auto"],
  ["/tbox status", "the whole picture"],
  ["/tbox help", "every command"],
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

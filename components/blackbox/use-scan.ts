import { useEffect, useMemo, useReducer } from "react";
import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";
import type { Scan } from "../../src/features/blackbox/searcher.ts";

export interface Found {
  readonly matches: readonly BlackboxRecord[];
  readonly isDone: boolean;
}

/** Half of a frame. */
const TURN_MS = 8;
/** A frame for each turn would take as long as the search itself. */
const TURNS_A_FRAME = 8;

/** What a search finds in one turn, and then the rest as it is found between keys. */
export function useScan(scan: Scan): Found {
  const [frame, redraw] = useReducer((count: number) => count + 1, 0);
  const found = useMemo(() => {
    takeTurn(scan);
    return { frame, matches: [...scan.matches], isDone: scan.isDone() };
  }, [scan, frame]);
  useEffect(() => {
    if (found.isDone) return;
    let turns = 0;
    const goOn = (): void => {
      takeTurn(scan);
      if (scan.isDone() || ++turns === TURNS_A_FRAME) redraw();
      else waiting = setImmediate(goOn);
    };
    let waiting = setImmediate(goOn);
    return () => clearImmediate(waiting);
  }, [scan, found]);
  return found;
}

function takeTurn(scan: Scan): void {
  const end = performance.now() + TURN_MS;
  do scan.step();
  while (!scan.isDone() && performance.now() < end);
}

import { useMemo } from "react";
import type { Snapshot } from "../src/store/snapshot.ts";
import { useSnapshot } from "./use-snapshot.ts";

/** Runs `select` once for each snapshot, not once for each key. It must keep its identity between renders. */
export function useSelector<Data>(select: (snapshot: Snapshot) => Data): Data {
  const snapshot = useSnapshot();
  return useMemo(() => select(snapshot), [select, snapshot]);
}

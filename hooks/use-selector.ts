import { useMemo, useSyncExternalStore } from "react";
import type { Snapshot } from "../src/store/snapshot.ts";
import { useEnvironment } from "./environment.ts";

/** Runs `select` once for each snapshot, not once for each key. It must keep its identity between renders. */
export function useSelector<Data>(select: (snapshot: Snapshot) => Data): Data {
  const snapshot = useSnapshot();
  return useMemo(() => select(snapshot), [select, snapshot]);
}

export function useSnapshot(): Snapshot {
  const { store } = useEnvironment();
  return useSyncExternalStore(store.subscribe, store.getState);
}

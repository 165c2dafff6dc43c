import { useSyncExternalStore } from "react";
import type { Snapshot } from "../src/store/snapshot.ts";
import { useEnvironment } from "./environment.ts";

export function useSnapshot(): Snapshot {
  const { store } = useEnvironment();
  return useSyncExternalStore(store.subscribe, store.getState);
}

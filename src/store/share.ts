import { estimate } from "../cost/estimate.ts";
import type { Snapshot } from "./snapshot.ts";

/** Past this share of the context window, declared tools are worth a word. */
const HIGH_SHARE = 0.1;

/** The share of the window that extensions' and servers' declared tools take, while it is high. */
export function highShare(snapshot: Snapshot): number | undefined {
  const { catalog, active, parentPid } = snapshot;
  if (parentPid || !active.values().some((name) => catalog.ownerOf.has(name))) return undefined;
  let chars = 0;
  for (const [name, own] of snapshot.bill().chars) if (catalog.ownerOf.has(name)) chars += own;
  const { contextShare } = estimate(chars, snapshot.tariff());
  return contextShare !== null && contextShare > HIGH_SHARE ? contextShare : undefined;
}

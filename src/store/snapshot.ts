import type { StoreApi } from "zustand/vanilla";
import type { LiveState } from "../policy/drift.ts";
import type { Scope } from "../policy/pins.ts";
import type { JsonObject } from "../util/json.ts";
import type { Metering } from "./metering.ts";

/** All that a view can know. Immutable, and rebuilt from Pi whenever something moves. */
export interface Snapshot extends LiveState, Metering {
  /** The `tbox` object of each settings file. An untrusted project's is empty. */
  readonly options: Readonly<Record<Scope, JsonObject>>;
  /** Files that could not be read, each as a sentence. */
  readonly problems: readonly string[];
  /** Set in a subagent that leaves its tools to this parent process. */
  readonly parentPid: string | undefined;
}

export type SnapshotStore = Pick<StoreApi<Snapshot>, "getState" | "subscribe">;

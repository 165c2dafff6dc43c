import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { StoreApi } from "zustand/vanilla";
import type { ConfigFiles } from "../config/settings.ts";
import type { Policy } from "../policy/resolve.ts";
import type { ToolMemory } from "../policy/tool-memory.ts";
import { type CostSource, metered } from "../store/metering.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { objectIn } from "../util/json.ts";
import type { PolicyReader } from "./policy-reader.ts";
import { readToolExclusions } from "./workarounds/tool-flags.ts";

/** Returns the function that feeds the store. It does nothing while nothing has moved, so nothing repaints. */
export function createPublisher(
  pi: ExtensionAPI,
  store: StoreApi<Snapshot>,
  reader: PolicyReader,
  memory: ToolMemory,
  costs: CostSource,
): (policy: Policy) => void {
  const isExcluded = readToolExclusions();
  let settings: ConfigFiles | undefined;
  return (policy) => {
    const last = store.getState();
    const active = pi.getActiveTools();
    const unchanged =
      last.masked === policy.masked &&
      settings === reader.settings &&
      last.expected.size === memory.expected.size &&
      last.active.size === active.length &&
      active.every((name) => last.active.has(name));
    if (unchanged) return;

    settings = reader.settings;
    const state = {
      ...policy,
      active: new Set(active),
      expected: new Set(memory.expected),
      isExcluded,
      options: { global: objectIn(settings.global.tbox), project: objectIn(settings.project.tbox) },
      problems: settings.problems,
      parentPid: reader.parentPid,
    };
    store.setState(metered(state, costs), true);
  };
}

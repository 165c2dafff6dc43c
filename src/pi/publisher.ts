import type { StoreApi } from "zustand/vanilla";
import type { ConfigFiles } from "../config/settings.ts";
import type { Policy } from "../policy/resolve.ts";
import { metered } from "../store/metering.ts";
import type { CostSource, Snapshot } from "../store/snapshot.ts";
import { objectIn } from "../util/json.ts";
import type { PolicyReader } from "./policy-reader.ts";
import { readToolExclusions } from "./workarounds/tool-flags.ts";
import type { Writer } from "./writer.ts";

type Parts = { readonly store: StoreApi<Snapshot>; readonly writer: Writer; readonly meter: CostSource };

/** Returns the function that feeds the store. It does nothing while nothing has moved, so nothing repaints. */
export function createPublisher({ store, writer, meter }: Parts, reader: PolicyReader): (policy: Policy) => void {
  const isExcluded = readToolExclusions();
  let settings: ConfigFiles | undefined;
  return (policy) => {
    const last = store.getState();
    const [active, { expected }] = [writer.active(), writer.memory];
    const unchanged =
      last.masked === policy.masked &&
      settings === reader.settings &&
      last.expected === expected &&
      last.active.size === active.length &&
      active.every((name) => last.active.has(name));
    if (unchanged) return;

    settings = reader.settings;
    const state = {
      ...policy,
      active: new Set(active),
      expected,
      isExcluded,
      options: { global: objectIn(settings.global.tbox), project: objectIn(settings.project.tbox) },
      problems: settings.problems,
      parentPid: reader.parentPid,
    };
    store.setState(metered(state, meter), true);
  };
}

import type { StoreApi } from "zustand/vanilla";
import { optionsOf } from "../config/setting.ts";
import { activeSets } from "../policy/drift.ts";
import type { Policy } from "../policy/resolve.ts";
import { metered } from "../store/metering.ts";
import type { CostSource, Snapshot } from "../store/snapshot.ts";
import { sameItems } from "../util/lists.ts";
import type { PolicyReader, Settings } from "./policy-reader.ts";
import { readToolExclusions, readToolFlags } from "./workarounds/tool-flags.ts";
import type { Writer } from "./writer.ts";

type Parts = { readonly store: StoreApi<Snapshot>; readonly writer: Writer; readonly meter: CostSource };

/** Returns the function that feeds the store. It does nothing while nothing has moved, so nothing repaints. */
export function createPublisher({ store, writer, meter }: Parts, reader: PolicyReader): (policy: Policy) => void {
  const [isExcluded, toolFlags] = [readToolExclusions(), readToolFlags()];
  let settings: Settings | undefined;
  let serverProblems: readonly string[] = [];
  let lastActive: readonly string[] = [];
  let model: unknown;
  return (policy) => {
    const last = store.getState();
    const [active, { expected }] = [writer.active(), writer.memory];
    const unchanged =
      last.masked === policy.masked &&
      model === reader.ctx.model &&
      settings === reader.settings &&
      sameItems(serverProblems, reader.serverProblems) &&
      last.expected === expected &&
      sameItems(lastActive, active);
    if (unchanged) return;

    ({ settings, serverProblems } = reader);
    [lastActive, model] = [active, reader.ctx.model];
    const state = {
      ...policy,
      ...activeSets(policy, active),
      expected,
      isExcluded,
      toolFlags,
      options: optionsOf(settings),
      problems: settings.problems,
      ignored: [...serverProblems, ...settings.ignored],
      untrustedPins: settings.untrustedPins,
      parentPid: reader.parentPid,
    };
    store.setState(metered(state, meter), true);
  };
}

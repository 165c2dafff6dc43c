import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { dataOf, ENTRY, ownEntry } from "../policy/entries.ts";
import { claimsIn } from "../policy/memory/states.ts";
import type { SnapshotStore } from "../store/snapshot.ts";
import { stringsIn } from "../util/json.ts";
import { flaggedChoice } from "./workarounds/tool-flags.ts";
import type { Writer } from "./writer.ts";

/** Activates dormant tools of Pi's for one feature, and later deactivates exactly those. */
export interface Activation {
  /** For `onRestore`, where Pi has replayed the tools of the branch's last request. */
  readonly restore: (ctx: ExtensionContext) => void;
  /** A tool that another extension has taken away since the last call stays away, unless we `insist`. */
  readonly want: (names: readonly string[], insist?: boolean) => void;
  readonly owned: () => string[];
}

/** They are noted on the branch, since a reload and a resume both bring them back without saying who asked. */
export function createActivation(
  { pi, store, writer }: { pi: ExtensionAPI; store: SnapshotStore; writer: Writer },
  feature: string,
): Activation {
  let onBranch: readonly string[] = [];
  const owned = (): string[] => claimsIn(writer.memory, feature, "claimed", "inherited").sort();
  const isUsersChoice = (name: string): boolean => {
    const defaults = stringsIn(pi.getSettings().defaultTools);
    return flaggedChoice(name, false) ?? (defaults.includes(name) || defaults.includes(`+${name}`));
  };
  return {
    owned,
    restore({ sessionManager }) {
      const records = recordsSinceLastRequest(sessionManager.getBranch(), feature);
      onBranch = records[0] ?? [];
      const recorded = records.flat().filter((name) => !isUsersChoice(name));
      writer.dispatch({ type: "featureRestored", feature, recorded });
    },
    want(wanted, insist = false) {
      const [ours, earlier] = [owned(), claimsIn(writer.memory, feature, "shared", "claimed")];
      if (wanted.length + ours.length + earlier.length + onBranch.length === 0) return;
      const active = writer.active();
      // One that we only hold back wakes by itself, and is not the feature's to deactivate later.
      const isAsleep = (name: string): boolean => !active.includes(name) && !writer.memory.held.has(name);
      const activated = wanted.filter((name) => isAsleep(name) && (insist || !earlier.includes(name)));
      const leaving = ours.filter((name) => !wanted.includes(name) && !handOver(writer, name));
      const kept = active.filter((name) => !leaving.includes(name));
      if (activated.length > 0 || kept.length < active.length) writer.set([...kept, ...activated]);
      writer.dispatch({ type: "featureWrote", feature, wanted, activated });
      const tools = owned();
      if (tools.join() === onBranch.join() || store.getState().parentPid) return;
      onBranch = tools;
      const { customType, data } = ownEntry(ENTRY.activated, { feature, tools });
      pi.appendEntry(customType, data);
    },
  };
}

/** A feature that found a tool active, and still needs it, is the one to deactivate it later. */
function handOver(writer: Writer, tool: string): boolean {
  const feature = writer.memory.claims.keys().find((other) => claimsIn(writer.memory, other, "shared").includes(tool));
  if (feature === undefined) return false;
  const wanted = claimsIn(writer.memory, feature, "shared", "claimed");
  writer.dispatch({ type: "featureWrote", feature, wanted, activated: [tool] });
  return true;
}

/** Newest first, back to the one that was in force at the last request. */
function recordsSinceLastRequest(branch: readonly SessionEntry[], feature: string): string[][] {
  const records: string[][] = [];
  let passedRequest = false;
  for (const entry of branch.toReversed()) {
    passedRequest ||= entry.type === "message" && entry.message.role === "assistant";
    if (entry.type !== "custom" || entry.customType !== ENTRY.activated) continue;
    const data = dataOf(ENTRY.activated, entry.data);
    if (data.feature !== feature) continue;
    records.push([...(data.tools ?? [])]);
    if (passedRequest) break;
  }
  return records;
}

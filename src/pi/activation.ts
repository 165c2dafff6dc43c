import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { ENTRY, ownEntry } from "../policy/entries.ts";
import { objectIn, stringsIn } from "../util/json.ts";
import type { Host } from "./host.ts";
import { flaggedChoice } from "./workarounds/tool-flags.ts";

/**
 * Activates dormant tools of Pi's for one feature, and later deactivates exactly those.
 * They are noted on the branch, since a reload and a resume both bring them back without saying who asked.
 */
export class Activation {
  readonly #host: Host;
  readonly #feature: string;
  #owned = new Set<string>();
  #wanted = new Set<string>();
  #recorded: readonly string[] = [];

  constructor(host: Host, feature: string) {
    this.#host = host;
    this.#feature = feature;
  }

  /** At a session's start and after `/tree`, where Pi has replayed the tools of the branch's last request. */
  restore({ sessionManager }: ExtensionContext): void {
    const records = recordsSinceLastRequest(sessionManager.getBranch(), this.#feature);
    const ours = records.flat().filter((name) => !this.#isUsersChoice(name));
    this.#recorded = records[0] ?? [];
    this.#owned = new Set([...this.#owned, ...ours]);
    this.#wanted.clear();
  }

  /** A tool that another extension has taken away since the last call stays away, unless we `insist`. */
  want(names: readonly string[], insist = false): void {
    if (names.length + this.#wanted.size + this.#owned.size + this.#recorded.length === 0) return;
    const { pi, store } = this.#host;
    const active = pi.getActiveTools();
    const adding = names.filter((name) => !active.includes(name) && (insist || !this.#wanted.has(name)));
    this.#wanted = new Set(names);
    const kept = active.filter((name) => this.#wanted.has(name) || !this.#owned.has(name));
    if (adding.length > 0 || kept.length < active.length) pi.setActiveTools([...kept, ...adding]);
    this.#owned = this.#owned.union(new Set(adding)).intersection(this.#wanted);

    const tools = [...this.#owned].sort();
    if (tools.join() === this.#recorded.join() || store.getState().parentPid) return;
    this.#recorded = tools;
    const { customType, data } = ownEntry(ENTRY.activated, { feature: this.#feature, tools });
    pi.appendEntry(customType, data);
  }

  owns(name: string): boolean {
    return this.#owned.has(name);
  }

  #isUsersChoice(name: string): boolean {
    const defaults = stringsIn(this.#host.pi.getSettings().defaultTools);
    return flaggedChoice(name, false) ?? (defaults.includes(name) || defaults.includes(`+${name}`));
  }
}

/** Newest first, back to the one that was in force at the last request. */
function recordsSinceLastRequest(branch: readonly SessionEntry[], feature: string): string[][] {
  const records: string[][] = [];
  let passedRequest = false;
  for (const entry of branch.toReversed()) {
    passedRequest ||= entry.type === "message" && entry.message.role === "assistant";
    if (entry.type !== "custom" || entry.customType !== ENTRY.activated) continue;
    const data = objectIn(entry.data);
    if (data.feature !== feature) continue;
    records.push(stringsIn(data.tools));
    if (passedRequest) break;
  }
  return records;
}

import type { BuildSystemPromptOptions, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Neighbours } from "../../cost/history.ts";
import type { Messages } from "../../history/item.ts";
import { dataOf, ENTRY, ownEntry } from "../../policy/entries.ts";
import { isMerged } from "../workarounds/merged-messages.ts";

/** Watches what other extensions do to requests. That shows only in a request, so it is noted on the branch. */
export class NeighbourWatch {
  hiddenAtPrompt: readonly string[] | undefined;
  mayBeMerged = true;
  #run: { options: BuildSystemPromptOptions; wasForced: boolean } | undefined;
  #known: Neighbours | undefined;
  #isUnrecorded = false;

  get forcedPrompt(): string | undefined {
    return this.#run?.options.forceSystemPrompt;
  }

  /** Later handlers edit this same object. */
  noticeRun(options: BuildSystemPromptOptions): void {
    this.hiddenAtPrompt = options.hiddenTools?.slice();
    this.#run = { options, wasForced: options.forceSystemPrompt !== undefined };
  }

  noticeRequest(messages: Messages, ctx: ExtensionContext): void {
    const known = this.read(ctx);
    const prompt = this.forcedPrompt;
    const extended = this.#run?.wasForced ? "before" : "after";
    const forced = prompt === undefined ? undefined : prompt.includes("<cwd>") ? extended : "own";
    const merged = isMerged(messages);
    this.mayBeMerged = merged !== false;
    const merges = (merged ?? known.merges) || undefined;
    if (merges === known.merges && forced === known.forced) return;
    this.#known = { merges, forced };
    this.#isUnrecorded = true;
  }

  read({ sessionManager }: ExtensionContext): Neighbours {
    if (this.#known) return this.#known;
    const records = sessionManager.getBranch().filter((entry) => entry.type === "custom");
    const record = records.findLast(({ customType }) => customType === ENTRY.neighbours);
    this.#known = dataOf(ENTRY.neighbours, record?.data);
    return this.#known;
  }

  record(pi: ExtensionAPI): void {
    if (!this.#isUnrecorded) return;
    this.#isUnrecorded = false;
    const { customType, data } = ownEntry(ENTRY.neighbours, { ...this.#known });
    pi.appendEntry(customType, data);
  }
}

import { LISTING_SECTIONS, listedIn } from "../../cost/script-listing.ts";
import { calledTools } from "../../policy/calls.ts";
import { CONCEALED_ENTRY, readConcealed } from "../../policy/concealed.ts";
import { itemsIn, type JsonObject, objectIn, stringsIn } from "../../util/json.ts";

/** What one session sent and called, on all of its branches. */
export class SessionTally {
  /** Whether the model was asked anything here, apart from what a fork copied. */
  hasRequest = false;
  readonly sent = new Set<string>();
  readonly calls = new Map<string, number>();
  /** Calls in the history that a fork copied from its parent. */
  readonly inheritedCalls = new Map<string, number>();
  readonly #forkedAt: number;
  /** Declared since the last request. */
  readonly #waiting = new Set<string>();
  /** Stored in the session like the others, but left out of requests. */
  #concealed: ReadonlySet<string> = new Set();
  readonly #unanswered = new Set<unknown>();

  constructor(header: JsonObject) {
    this.#forkedAt = header.parentSession ? Date.parse(String(header.timestamp)) : Number.NaN;
  }

  add(entry: JsonObject): void {
    if (entry.customType === CONCEALED_ENTRY) this.#concealed = readConcealed(entry.data);
    if (entry.type !== "message") return;
    const message = objectIn(entry.message);
    // Copies keep their time, so they need no record of ids to be recognised.
    const inherited = Date.parse(String(entry.timestamp)) <= this.#forkedAt;
    const calls = inherited ? this.inheritedCalls : this.calls;
    if (message.role === "system") {
      for (const name of namesIn(message.toolsRemoved)) this.#waiting.delete(name);
      for (const name of namesIn(message.toolsAdded)) this.#waiting.add(name);
      // A toolset that only scripts reach is sent as a line of these.
      const listings = stringsIn(LISTING_SECTIONS.map((name) => objectIn(message.sections)[name]));
      for (const name of listings.flatMap(listedIn)) this.#waiting.add(name);
    } else if (message.role === "assistant") {
      if (!inherited) this.#request();
      // Counted here, because a call that Pi was killed in has no result.
      const asked = itemsIn(message.content).filter((block) => objectIn(block).type === "toolCall");
      this.#unanswered.clear();
      for (const call of asked) this.#unanswered.add(objectIn(call).id);
      count(calls, namesIn(asked));
    } else if (message.role === "toolResult") {
      const counted = this.#unanswered.delete(message.toolCallId);
      count(calls, calledTools(counted ? { ...message, toolName: undefined } : message));
    }
  }

  #request(): void {
    this.hasRequest = true;
    for (const name of this.#waiting.difference(this.#concealed)) {
      this.sent.add(name);
      this.#waiting.delete(name);
    }
  }
}

function namesIn(items: unknown): string[] {
  return stringsIn(itemsIn(items).map((item) => objectIn(item).name));
}

function count(counts: Map<string, number>, names: readonly string[]): void {
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
}

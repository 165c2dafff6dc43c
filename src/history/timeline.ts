// Reads a branch's entries as turns.

import { type AssistantMessage, contentText, type SystemMessage } from "@earendil-works/pi-ai";
import type { CustomEntry, SessionEntry } from "@earendil-works/pi-coding-agent";
import { CONCEALED_ENTRY, readConcealed } from "../policy/concealed.ts";
import { dataOf, ENTRY, type EntryData } from "../policy/entries.ts";
import { RECALL_TOOL } from "../policy/tool.ts";
import { objectIn } from "../util/json.ts";
import { HeadLog } from "./head.ts";
import { type Item, itemOf, type Message } from "./item.ts";
import { type Result, Results } from "./results.ts";
import { refusalIn, ThinkingLog } from "./thinking.ts";
import { type Batch, gapAfter, promptTokens, type Turn } from "./turn.ts";
import { completeUsage, countedOnce } from "./usage.ts";

/** Only the start of a message can be what `/skill:name` sends. */
const SKILL_HEADING_CHARS = 2_000;

/** It is extended in place, as it changes with every request. */
export class Timeline {
  readonly turns: Turn[] = [];
  readonly items: Item[] = [];
  readonly batches = new Map<string, Batch>();
  readonly results = new Results();
  readonly head = new HeadLog();
  readonly thinking = new ThinkingLog();
  /** The gap before the next request. */
  gap = gapAfter({ isFolding: false, isClearing: false, slimmedChars: 0 });
  /** The index of the first item that requests still carry. */
  firstKept = 0;
  /** The last word on whether the provider is asked to clear old results. */
  clearing: EntryData<typeof ENTRY.clearing>["state"] = "off";
  /** Counts the times that a change has had to be moved to a later gap. */
  revision = 0;
  #leaf: string | undefined;
  /** The user's own folds in the open gap: when each was made, and how much the gap held by then. */
  #byHand: { readonly at: number; readonly changes: number; readonly batches: number }[] = [];
  /** By entry, how many items came before it. */
  readonly #places = new Map<string, number>();

  get entries(): number {
    return this.#places.size;
  }

  extend(entries: readonly SessionEntry[]): this {
    for (const entry of entries) {
      this.#places.set(entry.id, this.items.length);
      this.gap.isBranched ||= this.#leaf !== undefined && entry.parentId !== this.#leaf;
      this.gap.hasSummary ||= entry.type === "compaction" || entry.type === "branch_summary";
      this.#leaf = entry.id;
      this.thinking.add(entry);
      this.#add(entry);
    }
    return this;
  }

  #add(entry: SessionEntry): void {
    if (entry.type === "message") this.#addMessage(entry.id, completed(entry.message), entry.timestamp);
    else if (entry.type === "custom") this.#addNote(entry);
    else if (entry.type === "context_edit") this.#replace(entry.targetId, entry.replacement?.content ?? []);
    else if (entry.type === "custom_message") this.#addItem(entry.id, { ...entry, role: "custom", timestamp: 0 });
    else if (entry.type === "branch_summary") {
      if (entry.usage) this.gap.otherUsage.push(entry.usage);
      this.#addItem(entry.id, { ...entry, role: "branchSummary", timestamp: 0 });
    } else if (entry.type === "compaction") {
      this.head.dropStale();
      this.firstKept = this.#places.get(entry.firstKeptEntryId) ?? this.items.length;
      const summary = itemOf(entry.id, -1, { ...entry, role: "compactionSummary", timestamp: 0 });
      this.gap.changes.push({ type: "compaction", summary, firstKept: this.firstKept, usage: entry.usage });
    } else if (entry.type === "usage") {
      if (entry.kind === "cache_warm") this.gap.warmings.push({ at: Date.parse(entry.timestamp), usage: entry.usage });
      else this.gap.otherUsage.push(entry.usage);
    }
  }

  #addMessage(id: string, message: Message, storedAt: string): void {
    if (message.role === "user")
      this.results.sorter.noticeSkills(contentText(message.content).slice(0, SKILL_HEADING_CHARS));
    if (message.role === "toolResult" && message.usage) this.gap.otherUsage.push(message.usage);
    if (message.role === "system") this.#addPatch(message);
    else if (message.role === "assistant") this.#addAnswer(id, message, Date.parse(storedAt));
    else if (message.role !== "bashExecution" || !message.excludeFromContext) this.#addItem(id, message);
  }

  #addPatch(patch: SystemMessage): void {
    const hasRecall = (tools: readonly { name: string }[] = []): boolean =>
      tools.some(({ name }) => name === RECALL_TOOL);
    this.gap.patches.push(this.head.add(patch));
    this.gap.isFolding = hasRecall(patch.toolsAdded) || (this.gap.isFolding && !hasRecall(patch.toolsRemoved));
    this.results.sorter.noticeSkills(patch.sections?.skills ?? "");
  }

  /** Pi does not send a failed answer again, but the provider may have billed its request. */
  #addAnswer(id: string, answer: AssistantMessage, endedAt: number): void {
    const hasFailed = answer.stopReason === "error" || answer.stopReason === "aborted";
    // The model turns out to bind its reasoning. With the batch taken back, all of that holds again.
    if (refusalIn(answer) === "stale")
      this.#unfold(
        this.gap.batches.flatMap(({ cause, results }) => (cause === "window" || cause === "user" ? [] : results)),
      );
    if (hasFailed) this.gap.failure = answer;
    if (hasFailed && promptTokens(answer.usage) === 0) return;
    this.turns.push({ gap: this.gap, answer, id, endedAt, head: this.head.state });
    this.#openGap(answer.timestamp);
    if (hasFailed) return;
    this.results.expect(answer.content.filter((part) => part.type === "toolCall"));
    this.#addItem(id, answer);
  }

  /** What the user folded or kept while the request was under way stands before its answer, and was not in it. */
  #openGap(sentAt: number): void {
    const last = this.gap;
    const late = this.#byHand.find(({ at }) => at > sentAt);
    this.gap = gapAfter(last);
    this.#byHand = [];
    if (!late) return;
    this.gap.changes.push(...last.changes.splice(late.changes));
    this.gap.batches.push(...last.batches.splice(late.batches).map((batch) => ({ ...batch, turn: batch.turn + 1 })));
    for (const batch of this.gap.batches) this.batches.set(batch.id, batch);
    this.revision++;
  }

  #addNote({ id, customType, data, timestamp }: CustomEntry): void {
    if (customType === ENTRY.unfold || (customType === ENTRY.fold && objectIn(data).cause === "user"))
      this.#byHand.push({
        at: Date.parse(timestamp),
        changes: this.gap.changes.length,
        batches: this.gap.batches.length,
      });
    const named = (ids: readonly string[] = []): Result[] => ids.flatMap((each) => this.results.byId.get(each) ?? []);
    if (customType === ENTRY.fold) this.#addBatch(id, dataOf(ENTRY.fold, data));
    else if (customType === ENTRY.unfold) {
      const { results, pinned = false } = dataOf(ENTRY.unfold, data);
      for (const result of named(results)) this.#pin(result, pinned);
      this.#unfold(named(results));
    } else if (customType === ENTRY.asked) this.results.noticeDialog(dataOf(ENTRY.asked, data).calls ?? []);
    else if (customType === ENTRY.clearing) {
      const { state = "off" } = dataOf(ENTRY.clearing, data);
      this.gap.isClearing = state === "on";
      this.clearing = state;
    } else if (customType === ENTRY.slim) {
      const { chars = 0 } = dataOf(ENTRY.slim, data);
      const isSwitched = (chars === 0) !== (this.gap.slimmedChars === 0);
      // After a patch, the cause may be a new tool, and the patch says what that does to the cache.
      this.gap.hasHiddenToolChange ||= isSwitched && this.gap.patches.length === 0;
      this.gap.slimmedChars = chars;
    } else if (customType === CONCEALED_ENTRY) {
      if (this.head.conceal(readConcealed(data))) this.gap.hasHiddenToolChange = true;
    } else if (customType === ENTRY.change) {
      // Its other fields can name thousands of tools, and checking them would take long.
      const stored = objectIn(data);
      const { command, inverse } = dataOf(ENTRY.change, { command: stored.command, inverse: stored.inverse });
      if (command && !inverse) this.gap.commands.push(command);
    } else if (customType === ENTRY.altered) {
      const { results, unseen, calls } = dataOf(ENTRY.altered, data);
      for (const result of named(results)) result.alteration = "seen";
      for (const result of named(unseen)) result.alteration = "unseen";
      for (const result of named(calls)) result.isCallAltered = true;
    }
  }

  #addBatch(id: string, { results = [], cause = "saving" }: Partial<EntryData<typeof ENTRY.fold>>): void {
    const folded: Result[] = [];
    for (const { id: target, note } of results) {
      const result = this.results.byId.get(target);
      // Earlier releases folded the user's words and instructions too, unasked.
      if (!result || (cause !== "user" && result.kind && result.kind !== "todo")) continue;
      result.note = note;
      this.#pin(result, false);
      folded.push(result);
      this.gap.changes.push({ type: "note", item: result, note, batch: id });
    }
    const batch = { id, cause, results: folded, turn: this.turns.length };
    this.gap.batches.push(batch);
    this.batches.set(id, batch);
  }

  #pin(result: Result, isPinned: boolean): void {
    if (isPinned !== (result.isPinned ?? false)) this.gap.changes.push({ type: "pin", item: result, isPinned });
    result.isPinned = isPinned;
  }

  #unfold(results: readonly Result[]): void {
    for (const result of results.filter(({ note }) => note !== undefined)) {
      result.note = undefined;
      this.gap.changes.push({ type: "note", item: result });
    }
  }

  #replace(id: string, given: string | readonly object[]): void {
    const item = this.items[this.#places.get(id) ?? -1];
    if (item?.id !== id) return;
    const content = (
      typeof given === "string" ? [{ type: "text", text: given }] : given
    ) as Result["message"]["content"];
    const result = this.results.byId.get(id);
    if (result) result.replacement = content;
    if (item.role === "assistant") this.#noticeAlteredCalls(item);
    this.gap.changes.push({ type: "replacement", item, chars: contentText(content).length });
  }

  /** A replaced answer no longer has the calls of the results that follow it. */
  #noticeAlteredCalls(answer: Item): void {
    for (let at = answer.index + 1; this.items[at]?.role === "toolResult"; at++)
      (this.items[at] as Result).isCallAltered = true;
  }

  #addItem(id: string, message: Message): void {
    const plain = itemOf(id, this.items.length, message);
    const item = message.role === "toolResult" ? this.results.add(plain, message, this.gap.isFolding) : plain;
    this.items.push(item);
    this.gap.changes.push({ type: "item", item });
  }
}

/** Old sessions and other extensions leave out what Pi itself then does without. */
function completed(message: Message): Message {
  const lacksContent = ["user", "assistant", "toolResult"].includes(message.role) && !objectIn(message).content;
  const whole = lacksContent ? ({ ...message, content: [] } as Message) : message;
  if (whole.role !== "assistant") return whole;
  const usage = countedOnce(completeUsage(whole.usage));
  return usage === whole.usage ? whole : { ...whole, usage };
}

import type { AssistantMessage, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { refusalIn } from "../../cost/binding.ts";
import type { Patch } from "../../cost/request/patch.ts";
import { emptyThinkingLog, extendThinkingLog, type ThinkingLog } from "../../history/thinking.ts";
import { messageChars } from "../../pi/message-size.ts";
import type { EntryData } from "../../policy/entries.ts";
import { dataOf, ENTRY } from "../../policy/entries.ts";
import { objectIn } from "../../util/json.ts";
import { WHOLE_BYTES } from "./sizes.ts";

export type Batch = EntryData<typeof ENTRY.fold>;

/** A result as the session stores it. */
export interface Stored {
  /** Its entry's, which a fork keeps and Blackbox shows. */
  readonly id: string;
  readonly message: ToolResultMessage;
  readonly call: ToolCall | undefined;
  /** It may be past the size that is sent whole. A character has at most three bytes for each of its units. */
  readonly isLong: boolean;
  readonly thoughtsBefore: number;
  /** It is the last read of a file that has been edited since. */
  isWorkedOn?: boolean;
  /** Set once it is folded. */
  note?: string;
  /** What another extension has durably put in its place. */
  replacement?: ToolResultMessage["content"];
}

/** What has happened on the branch since the model last answered. */
interface Gap {
  /** When the provider last had the prefix, in milliseconds since 1970. */
  warmAt: number;
  patches: Patch[];
  isCompacted: boolean;
  foldedChars: number;
  /** What was folded to save money, and not to make room. */
  optional: Stored[];
}

/** What folding needs to know of a branch. It is extended in place, as it changes with every request. */
export interface Journal {
  /** By `toolCallId`, which some providers use again. */
  readonly results: Map<string, Stored[]>;
  readonly byId: Map<string, Stored>;
  /** Oldest first, and the time of each: -1 where its neighbour has the same, so that only an id tells them apart. */
  readonly ordered: Stored[];
  readonly times: number[];
  /** By path, as the model wrote it. */
  readonly lastReads: Map<unknown, Stored>;
  calls: readonly ToolCall[];
  answer: AssistantMessage | undefined;
  gap: Gap;
  readonly thinking: ThinkingLog;
  requests: number;
  /** Blocks of reasoning so far. */
  thoughts: number;
  foldedChars: number;
}

export function emptyJournal(): Journal {
  return {
    results: new Map(),
    byId: new Map(),
    ordered: [],
    times: [],
    lastReads: new Map(),
    calls: [],
    answer: undefined,
    gap: gapFrom(0),
    thinking: emptyThinkingLog(),
    requests: 0,
    thoughts: 0,
    foldedChars: 0,
  };
}

export function extendJournal(journal: Journal, entries: readonly SessionEntry[]): Journal {
  extendThinkingLog(journal.thinking, entries);
  for (const entry of entries) {
    if (entry.type === "message") addMessage(journal, entry);
    else if (entry.type === "compaction") journal.gap.isCompacted = true;
    else if (entry.type === "usage" && entry.kind === "cache_warm") journal.gap.warmAt = Date.parse(entry.timestamp);
    else if (entry.type === "custom" && entry.customType === ENTRY.fold) addBatch(journal, entry.data);
    else if (entry.type === "context_edit") {
      const [stored, content = []] = [journal.byId.get(entry.targetId), entry.replacement?.content];
      if (stored)
        stored.replacement = (
          typeof content === "string" ? [{ type: "text", text: content }] : content
        ) as Stored["replacement"];
    }
  }
  return journal;
}

/** Undefined for a result that another extension has made up, which could not be recalled. */
export function storedAs(
  { results, ordered, times }: Journal,
  { toolCallId, timestamp }: ToolResultMessage,
  fromEnd = 0,
): Stored | undefined {
  // Unless another extension has moved it, its place tells, at a fraction of what it costs to look up thousands of ids.
  if (times[times.length - fromEnd] === timestamp && toolCallId !== undefined) return ordered[ordered.length - fromEnd];
  const namesakes = results.get(toolCallId);
  return namesakes?.length === 1 ? namesakes[0] : namesakes?.findLast(({ message }) => message.timestamp === timestamp);
}

function addMessage(journal: Journal, { id, message, timestamp }: Extract<SessionEntry, { type: "message" }>): void {
  if (message.role === "system") journal.gap.patches.push(message);
  if (message.role === "assistant") {
    // The model turns out to bind its reasoning. With the batch taken back, all of that holds again.
    if (refusalIn(message) === "stale") for (const stored of journal.gap.optional) stored.note = undefined;
    if (message.stopReason === "error" || message.stopReason === "aborted") return;
    journal.thoughts += message.content.filter(({ type }) => type === "thinking").length;
    journal.calls = message.content.filter((block) => block.type === "toolCall");
    Object.assign(journal, { answer: message, gap: gapFrom(Date.parse(timestamp)), requests: journal.requests + 1 });
  }
  if (message.role === "toolResult") {
    const isLong = messageChars(message) * 3 > WHOLE_BYTES;
    const stored = {
      id,
      message,
      isLong,
      thoughtsBefore: journal.thoughts,
      call: journal.calls.find((call) => call.id === message.toolCallId),
    };
    const namesakes = journal.results.get(message.toolCallId) ?? [];
    namesakes.push(stored);
    journal.results.set(message.toolCallId, namesakes);
    journal.byId.set(id, stored);
    const isTwin = journal.ordered.at(-1)?.message.timestamp === message.timestamp;
    if (isTwin) journal.times[journal.times.length - 1] = -1;
    journal.times.push(isTwin ? -1 : message.timestamp);
    journal.ordered.push(stored);
    const path = objectIn(stored.call?.arguments).path;
    const last = journal.lastReads.get(path);
    if (message.isError || !["read", "edit", "write"].includes(message.toolName)) return;
    if (last) last.isWorkedOn = message.toolName === "edit";
    if (message.toolName === "read") journal.lastReads.set(path, stored);
  }
}

function addBatch(journal: Journal, data: unknown): void {
  const { results = [], cause } = dataOf(ENTRY.fold, data);
  for (const { id, note, chars } of results) {
    const stored = journal.byId.get(id);
    if (!stored) continue;
    stored.note = note;
    if (cause !== "window") journal.gap.optional.push(stored);
    journal.foldedChars += chars;
    journal.gap.foldedChars += chars;
  }
}

function gapFrom(warmAt: number): Gap {
  return { warmAt, patches: [], isCompacted: false, foldedChars: 0, optional: [] };
}

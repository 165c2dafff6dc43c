import { isDeepStrictEqual } from "node:util";
import type { AssistantMessage, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import { contentText } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { refusalIn } from "../../cost/binding.ts";
import type { Patch } from "../../cost/request/patch.ts";
import { type Call, type ResultKind, ResultSorter } from "../../history/result-kinds.ts";
import { emptyThinkingLog, extendThinkingLog, type ThinkingLog } from "../../history/thinking.ts";
import { messageChars } from "../../pi/message-size.ts";
import { nestedCallsIn } from "../../policy/calls.ts";
import { CONCEALED_ENTRY, readConcealed } from "../../policy/concealed.ts";
import type { EntryData } from "../../policy/entries.ts";
import { dataOf, ENTRY } from "../../policy/entries.ts";
import { TOOLBOX_TOOL } from "../../policy/tool.ts";
import { objectIn } from "../../util/json.ts";
import { SHORT_CHARS, WHOLE_BYTES } from "./sizes.ts";

export type Batch = EntryData<typeof ENTRY.fold>;

/** A result as the session stores it. */
export interface Stored {
  /** Its entry's, which a fork keeps and Blackbox shows. */
  readonly id: string;
  readonly message: ToolResultMessage;
  readonly call: ToolCall | undefined;
  /** The place of that call among those of its answer. */
  readonly callIndex: number;
  /** The tool that ran, also through `toolbox`, and then those that it called in turn. */
  readonly ran: readonly [Call, ...Call[]];
  readonly kind: ResultKind | undefined;
  /** Another extension changed it in a request: where we have `seen` what it made of it, or after us. */
  alteration?: "seen" | "unseen";
  isCallAltered?: boolean;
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
  /** A tool that was on demand is now declared at the head of requests. */
  isRevealed?: true;
  /** When the provider last had the prefix, in milliseconds since 1970. */
  warmAt: number;
  patches: Patch[];
  isCompacted: boolean;
  foldedChars: number;
  /** What was folded to save money, and not to make room. */
  optional: Stored[];
  /** The calls that were running when a dialog opened. Undefined if none has. */
  asking?: string[];
  results: number;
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
  readonly sorter: ResultSorter;
  /** The newest list of things to do. */
  todo: Stored | undefined;
  /** The first of `ordered` that the last compaction kept, and by entry how many results came before it. */
  firstKept: number;
  readonly resultsBefore: Map<string, number>;
  calls: readonly ToolCall[];
  answer: AssistantMessage | undefined;
  gap: Gap;
  /** The tools whose stored declarations requests leave out. */
  concealed: ReadonlySet<string>;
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
    sorter: new ResultSorter(),
    todo: undefined,
    firstKept: 0,
    resultsBefore: new Map(),
    calls: [],
    answer: undefined,
    gap: gapFrom(0),
    concealed: new Set(),
    thinking: emptyThinkingLog(),
    requests: 0,
    thoughts: 0,
    foldedChars: 0,
  };
}

export function extendJournal(journal: Journal, entries: readonly SessionEntry[]): Journal {
  extendThinkingLog(journal.thinking, entries);
  for (const entry of entries) {
    journal.resultsBefore.set(entry.id, journal.ordered.length);
    if (entry.type === "message") addMessage(journal, entry);
    else if (entry.type === "compaction") {
      journal.gap.isCompacted = true;
      journal.firstKept = journal.resultsBefore.get(entry.firstKeptEntryId) ?? journal.ordered.length;
    } else if (entry.type === "custom" && entry.customType === ENTRY.asked)
      journal.gap.asking = [...(journal.gap.asking ?? []), ...(dataOf(ENTRY.asked, entry.data).calls ?? [])];
    else if (entry.type === "custom" && entry.customType === ENTRY.altered) addAlterations(journal, entry.data);
    else if (entry.type === "custom" && entry.customType === CONCEALED_ENTRY) addConcealed(journal, entry.data);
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
  { toolCallId, timestamp, content }: ToolResultMessage,
  fromEnd = 0,
): Stored | undefined {
  // Unless another extension has moved it, its place tells, at a fraction of what it costs to look up thousands of ids.
  if (times[times.length - fromEnd] === timestamp && toolCallId !== undefined) return ordered[ordered.length - fromEnd];
  const namesakes = results.get(toolCallId);
  if (namesakes?.length === 1) return namesakes[0];
  const twins = namesakes?.filter(({ message }) => message.timestamp === timestamp) ?? [];
  return twins.length > 1 ? twins.find(({ message }) => isDeepStrictEqual(message.content, content)) : twins[0];
}

function addMessage(journal: Journal, { id, message, timestamp }: Extract<SessionEntry, { type: "message" }>): void {
  if (message.role === "system") {
    journal.gap.patches.push(message);
    journal.sorter.noticeSkills(message.sections?.skills ?? "");
  }
  if (message.role === "user") journal.sorter.noticeSkills(contentText(message.content).slice(0, 2_000));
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
    // Pi stores results in the order of their calls, which tells them apart where their ids do not.
    const place = journal.gap.results++;
    const callIndex =
      journal.calls[place]?.id === message.toolCallId
        ? place
        : journal.calls.findIndex(({ id }) => id === message.toolCallId);
    const call = journal.calls[callIndex];
    const ran = callsBehind(message, call);
    const { asking } = journal.gap;
    // A guard that asks the user gives their reason as the call's error.
    const isAnswer = asking !== undefined && (asking.includes(message.toolCallId) || message.isError);
    const kind = isAnswer ? "answer" : journal.sorter.kindOf(ran);
    const stored: Stored = { id, message, isLong, thoughtsBefore: journal.thoughts, call, callIndex, ran, kind };
    // "Added #3" is no list.
    if (kind === "todo" && !message.isError && messageChars(message) > SHORT_CHARS) journal.todo = stored;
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

function addConcealed(journal: Journal, data: unknown): void {
  const concealed = readConcealed(data);
  if (!journal.concealed.isSubsetOf(concealed)) journal.gap.isRevealed = true;
  journal.concealed = concealed;
}

function addBatch(journal: Journal, data: unknown): void {
  const { results = [], cause } = dataOf(ENTRY.fold, data);
  for (const { id, note, chars } of results) {
    const stored = journal.byId.get(id);
    // Earlier releases folded these too.
    if (!stored || (stored.kind && stored.kind !== "todo") || stored === journal.todo) continue;
    stored.note = note;
    if (cause !== "window") journal.gap.optional.push(stored);
    journal.foldedChars += chars;
    journal.gap.foldedChars += chars;
  }
}

function callsBehind(message: ToolResultMessage, call: ToolCall | undefined): Stored["ran"] {
  const args = objectIn(call?.arguments);
  const nested = nestedCallsIn({ ...message }).map((each) => ({
    tool: String(each.name),
    args: objectIn(each.arguments),
  }));
  const [target, ...rest] = nested;
  if (call?.name !== TOOLBOX_TOOL || !target) return [{ tool: message.toolName, args }, ...nested];
  return [{ tool: target.tool, args: { ...objectIn(args.arguments), ...target.args } }, ...rest];
}

function addAlterations({ byId }: Journal, data: unknown): void {
  const { results = [], unseen = [], calls = [] } = dataOf(ENTRY.altered, data);
  const mark = (ids: readonly string[], fields: Partial<Stored>): void => {
    for (const id of ids) Object.assign(byId.get(id) ?? {}, fields);
  };
  mark(results, { alteration: "seen" });
  mark(unseen, { alteration: "unseen" });
  mark(calls, { isCallAltered: true });
}

function gapFrom(warmAt: number): Gap {
  return { warmAt, patches: [], isCompacted: false, foldedChars: 0, optional: [], results: 0 };
}

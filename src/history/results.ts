// The tool results of a branch: which call each answers, what kind it is, and what has become of it.
import { isDeepStrictEqual } from "node:util";
import { contentText, type ToolCall, type ToolResultMessage } from "@earendil-works/pi-ai";
import { answersToolbox, isBriefed, nestedCallsIn } from "../policy/calls.ts";
import { RECALL_TOOL } from "../policy/tool.ts";
import { objectIn } from "../util/json.ts";
import type { Item } from "./item.ts";
import { type Call, type ResultKind, ResultSorter } from "./result-kinds.ts";

/** What the model had to do only because a result was folded. */
export type Detour = "recall" | "reread" | "failedEdit";

export interface Result extends Item {
  readonly message: ToolResultMessage;
  readonly call: ToolCall | undefined;
  /** The place of that call among those of its answer. */
  readonly callIndex: number;
  /** The tool that ran, also through `toolbox`, and then those that it called in turn. */
  readonly ran: readonly [Call, ...Call[]];
  /** The file that it read, edited or wrote, as the model named it. */
  readonly path: string | undefined;
  readonly kind: ResultKind | undefined;
  /** Its last part is what `toolbox` added to tell how the tool is called. */
  readonly isBriefed: boolean;
  readonly detour: Detour | undefined;
  /** What is sent in its place while it is folded. */
  note?: string;
  /** The user wants it whole for good. */
  isPinned?: boolean;
  /** What another extension has durably put in its place. */
  replacement?: ToolResultMessage["content"];
  /** Another extension changed it in a request: where we have `seen` what it made of it, or after us. */
  alteration?: "seen" | "unseen";
  isCallAltered?: boolean;
}

/** How Pi ends the result of a command that failed. */
export const EXIT_CODE = /\s*Command exited with code (-?\d+)\s*$/;
/** More than any row has room for. */
const SUBJECT_CHARS = 200;
const FILE_TOOLS = ["read", "edit", "write"];

export function isResult(item: Item): item is Result {
  return item.role === "toolResult";
}

/** What its call was about, such as a path or a command. */
export function subjectOf({ path, ran: [{ args }] }: Result): string {
  const words = path ?? Object.values(args).find((value) => typeof value === "string") ?? "";
  return words.slice(0, SUBJECT_CHARS).toWellFormed();
}

export class Results {
  /** Oldest first. */
  readonly all: Result[] = [];
  readonly byId = new Map<string, Result>();
  /** Some providers use an id again. */
  readonly byCallId = new Map<string, Result[]>();
  readonly sorter = new ResultSorter();
  /** By path, the reads since the file was last written whole. */
  readonly #reads = new Map<string, Result[]>();
  /** The time of each result, or -1 where its neighbour has the same, so that only an id tells them apart. */
  readonly #times: number[] = [];
  #calls: readonly ToolCall[] = [];
  #answered = 0;
  /** The calls that were running when a dialog opened. Undefined if none has since the model's last answer. */
  #asking: string[] | undefined;

  expect(calls: readonly ToolCall[]): void {
    this.#calls = calls;
    this.#answered = 0;
    this.#asking = undefined;
  }

  noticeDialog(calls: readonly string[]): void {
    this.#asking = [...(this.#asking ?? []), ...calls];
  }

  /** `isFolding` says whether the request that made its call had notes in it. */
  add(item: Item, message: ToolResultMessage, isFolding: boolean): Result {
    // Pi stores results in the order of their calls, which tells them apart where their ids do not.
    const place = this.#answered++;
    const isInPlace = this.#calls[place]?.id === message.toolCallId;
    const callIndex = isInPlace ? place : this.#calls.findIndex(({ id }) => id === message.toolCallId);
    const call = this.#calls[callIndex];
    const ran = callsBehind(message, call);
    const [{ tool, args }] = ran;
    const path = FILE_TOOLS.includes(tool) && typeof args.path === "string" ? args.path : undefined;
    // A guard that asks the user gives their reason as the call's error. A command that it let run has an exit code.
    const isBlocked = (): boolean => message.isError && !EXIT_CODE.test(contentText(message.content).slice(-100));
    const isAnswer = this.#asking !== undefined && (isBlocked() || this.#asking.includes(message.toolCallId));
    const kind = isAnswer ? "answer" : this.sorter.kindOf(ran);
    const reads = this.#reads.get(path ?? "") ?? [];
    const detour = detourOf(tool, message, isFolding ? reads : []);
    // Spreading the item would take several times as long, for every result of a month's sessions.
    const result: Result = {
      id: item.id,
      index: item.index,
      message,
      role: item.role,
      chars: item.chars,
      thinkingChars: item.thinkingChars,
      imageTokens: item.imageTokens,
      blocks: item.blocks,
      call,
      callIndex,
      ran,
      path,
      kind,
      detour,
      isBriefed: isBriefed(objectIn(message)),
      note: undefined,
      alteration: undefined,
      isCallAltered: false,
    };

    const isTwin = this.all.at(-1)?.message.timestamp === message.timestamp;
    if (isTwin) this.#times[this.#times.length - 1] = -1;
    this.#times.push(isTwin ? -1 : message.timestamp);
    this.all.push(result);
    this.byId.set(item.id, result);
    const namesakes = this.byCallId.get(message.toolCallId) ?? [];
    namesakes.push(result);
    this.byCallId.set(message.toolCallId, namesakes);
    if (path && !message.isError && tool !== "edit")
      this.#reads.set(path, tool === "read" ? [...reads.slice(-MOST_READS), result] : []);
    return result;
  }

  /**
   * The result that a request's message is a copy of, or undefined if another extension has made it up. Unless one has
   * moved it, its place `fromEnd` tells, at a fraction of what it costs to look up thousands of ids.
   */
  find(message: ToolResultMessage, fromEnd = 0): Result | undefined {
    const place = this.all.length - fromEnd;
    if (this.#times[place] === message.timestamp) return this.all[place];
    const { toolCallId, timestamp, content } = message;
    if (this.all[place]?.message.timestamp === timestamp && this.all[place].message.toolCallId === toolCallId)
      return this.all[place];
    const namesakes = this.byCallId.get(toolCallId) ?? [];
    if (namesakes.length === 1) return namesakes[0];
    const twins = namesakes.filter((each) => each.message.timestamp === timestamp);
    return twins.length > 1 ? twins.find((each) => isDeepStrictEqual(each.message.content, content)) : twins[0];
  }
}

/** Of one file, so that reading it again and again costs no more each time. */
const MOST_READS = 20;

function callsBehind(message: ToolResultMessage, call: ToolCall | undefined): Result["ran"] {
  const args = objectIn(call?.arguments);
  const nested = nestedCallsIn(objectIn(message)).map((each) => ({
    tool: String(each.name),
    args: objectIn(each.arguments),
  }));
  const [target, ...rest] = nested;
  if (!answersToolbox(message) || !target) return [{ tool: message.toolName, args }, ...nested];
  return [{ tool: target.tool, args: { ...objectIn(args.arguments), ...target.args } }, ...rest];
}

function detourOf(tool: string, message: ToolResultMessage, reads: readonly Result[]): Detour | undefined {
  if (tool === RECALL_TOOL) return "recall";
  const isFolded = (read: Result | undefined): boolean => read?.note !== undefined;
  if (tool === "edit") return message.isError && isFolded(reads.at(-1)) ? "failedEdit" : undefined;
  // A file that has changed would have been read again anyway.
  const same =
    tool === "read" ? reads.findLast((read) => isDeepStrictEqual(read.message.content, message.content)) : undefined;
  return isFolded(same) ? "reread" : undefined;
}

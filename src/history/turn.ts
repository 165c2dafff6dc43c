// A turn is a request and its answer, with what happened in the gap before it.
import type { AssistantMessage, SystemMessage, Usage } from "@earendil-works/pi-ai";
import type { ENTRY, EntryData } from "../policy/entries.ts";
import type { HeadState } from "./head.ts";
import type { Item } from "./item.ts";
import type { Result } from "./results.ts";

export type BatchCause = EntryData<typeof ENTRY.fold>["cause"];

/** Results that were folded at one time. */
export interface Batch {
  readonly id: string;
  readonly cause: BatchCause;
  readonly results: readonly Result[];
  /** The index of the turn that followed it. */
  readonly turn: number;
}

interface Compaction {
  readonly summary: Item;
  /** The index of the first item that it kept. */
  readonly firstKept: number;
  readonly usage: Usage | undefined;
}

/** A change of the conversation. `note` folds a result or, left out, brings it back. */
export type Change =
  | { readonly type: "item"; readonly item: Item }
  | { readonly type: "note"; readonly item: Item; readonly note?: string; readonly batch?: string }
  | { readonly type: "pin"; readonly item: Item; readonly isPinned: boolean }
  | { readonly type: "replacement"; readonly item: Item; readonly chars: number }
  | ({ readonly type: "compaction" } & Compaction);

/** What has happened since the last request. */
export interface Gap {
  readonly changes: Change[];
  readonly patches: SystemMessage[];
  readonly batches: Batch[];
  /** Those of ours that moved a tool. */
  readonly commands: string[];
  /** Pi's requests that only keep the cache alive. */
  readonly warmings: { readonly at: number; readonly usage: Usage }[];
  /** What was billed besides, such as a tool's own use of a model. */
  readonly otherUsage: Usage[];
  /** A tool that was on demand is now declared, or the other way round, or slim was switched. No patch shows that. */
  hasHiddenToolChange: boolean;
  /** Pi has summarised the conversation or a branch. */
  hasSummary: boolean;
  /** The session has moved to another branch. That shows only where a whole session is read, and not one branch. */
  isBranched: boolean;
  /** The last answer, if it failed. */
  failure?: AssistantMessage;
  /** Requests carry notes, as they declare the recall tool. */
  isFolding: boolean;
  /** Requests ask the provider to clear old results. */
  isClearing: boolean;
  /** What slim takes off the tools of each request. */
  slimmedChars: number;
}

export interface Turn {
  readonly gap: Gap;
  readonly answer: AssistantMessage;
  /** The answer's entry, and when it ended. */
  readonly id: string;
  readonly endedAt: number;
  readonly head: HeadState;
}

/** The size of a request by the provider's count, or 0 if it gave none. */
export function promptTokens(usage: Pick<Usage, "input" | "cacheRead" | "cacheWrite"> | undefined): number {
  return usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
}

export function isBy(
  answer: Pick<AssistantMessage, "provider" | "model">,
  model: { provider?: string; id: string } | undefined,
): boolean {
  return answer.provider === model?.provider && answer.model === model.id;
}

/** An empty one, in which requests go on as they did. */
export function gapAfter({
  isFolding,
  isClearing,
  slimmedChars,
}: Pick<Gap, "isFolding" | "isClearing" | "slimmedChars">): Gap {
  return {
    changes: [],
    patches: [],
    batches: [],
    commands: [],
    warmings: [],
    otherUsage: [],
    hasHiddenToolChange: false,
    hasSummary: false,
    isBranched: false,
    isFolding,
    isClearing,
    slimmedChars,
  };
}

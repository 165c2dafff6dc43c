import type { Named } from "../../policy/names.ts";

/** `completed` is the tool's own word for it, and says nothing of what it ran. */
export type Status = "completed" | "failed" | "cancelled";

export interface Section {
  /** Empty for a message, which is all one text. */
  readonly title: string;
  readonly format: "markdown" | "shell" | "output" | "file" | "json" | "javascript" | "calls" | "diff" | "text";
  readonly text: string;
}

export interface NestedCall {
  readonly tool: string;
  readonly status: string;
  readonly durationMs?: number;
}

/** One thing that happened. Every string in it is safe for a terminal. */
export interface BlackboxRecord {
  /** The session entry that it comes from. */
  readonly id: string;
  /** Milliseconds since 1970. */
  readonly time: number | undefined;
  readonly kind: Kind;
  readonly title: string;
  /** Each is whole. The last is the main one, whose language the user may choose. */
  readonly sections: readonly Section[];
  /** The characters of all that it stands for, with the arguments that `sections` leaves out. */
  readonly chars: number;
  /** The prompt that it followed. */
  readonly prompt?: BlackboxRecord;
  /** For the browser alone: what a tool put in a file is in no search and no export. */
  readonly diff?: () => Section;
  readonly status?: Status;
  readonly exitCode?: number;
  /** A batch has replaced it with a note in requests. */
  readonly folded?: boolean;
  readonly durationMs?: number;
  readonly tool?: string;
  readonly path?: string;
  readonly calls?: readonly NestedCall[];
  /** The tools and toolsets that it called or moved. */
  readonly tools: readonly string[];
  readonly toolsets: readonly Named[];
}

/** A record as read from the session: not yet safe. */
export interface Draft extends Omit<BlackboxRecord, "id" | "time" | "tools" | "toolsets" | "chars"> {
  readonly chars?: number;
  readonly tools?: readonly string[];
  readonly toolsetIds?: readonly string[];
}

export function hasFailed({ status }: Pick<BlackboxRecord, "status">): boolean {
  return status === "failed" || status === "cancelled";
}

export function isNew(records: readonly BlackboxRecord[]): boolean {
  return !records.some(({ kind }) => kind === "prompt");
}

/** The categories of record, each with what it holds. */
export const KINDS = {
  prompt: "Your messages",
  assistant: "The assistant's visible text",
  decision: "Notes from /blackbox mark",
  edit: "Edits and writes, failed or not",
  command: "Shell runs by the model or by you",
  test: "Shell runs of a common test runner",
  tool: "Other completed tools, reads included",
  error: "Other failed tools, assistant errors and aborts",
  model: "Model changes",
  compaction: "Compaction summaries",
  branch: "Branch summaries",
  toolset: "Toggles, profiles, focus and loans",
  fold: "Folded and kept results, and recalls",
} as const;

export type Kind = keyof typeof KINDS;

export function isKind(word: string): word is Kind {
  return Object.hasOwn(KINDS, word);
}

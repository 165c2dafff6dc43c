import { type SchemaForm, WHOLE_SCHEMA } from "./lean-schema.ts";
import type { Setup } from "./request/next-patch.ts";
import type { Patch } from "./request/patch.ts";
import type { Model } from "./wire.ts";

/** What other extensions did to the last request. Either makes Pi send one system message, on any model. */
export interface Neighbours {
  /** One returned a new list of messages. */
  readonly merges?: boolean;
  /** One returned a prompt: Pi's as it stood `before` or `after` our sections were added, or its `own`. */
  readonly forced?: "before" | "after" | "own";
}

/** What the conversation so far has told the provider about the prompt and the tools. */
export interface History {
  /** Since the last compaction, oldest first. */
  readonly patches: readonly Patch[];
  /** The times of the patches that came of the user's choices. */
  readonly chosen: ReadonlySet<number>;
  /** That of the last request, if we saw it go. */
  readonly sent?: Setup;
  /** The tools that Pi hid as the last prompt began, when an extension may have read it. */
  readonly hiddenAtPrompt?: readonly string[];
  readonly schemaForm: SchemaForm;
  readonly neighbours: Neighbours;
  /** Under a virtual model, which `isRouted`, the one that answered last. */
  readonly model?: Model;
  readonly isRouted?: boolean;
  /** What the current model's provider may have cached. 0 before its first answer. */
  readonly cachedTokens: number;
  /** The blocks of reasoning that an edit of the prompt or the tools would cost the model. Most models lose none. */
  readonly boundThinking: number;
  /** Since the last compaction. */
  readonly requests: number;
}

export const NO_HISTORY: History = {
  patches: [],
  chosen: new Set(),
  schemaForm: WHOLE_SCHEMA,
  neighbours: {},
  cachedTokens: 0,
  boundThinking: 0,
  requests: 0,
};

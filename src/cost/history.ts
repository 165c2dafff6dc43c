import { type SchemaForm, WHOLE_SCHEMA } from "./lean-schema.ts";
import type { Setup } from "./request/next-patch.ts";
import type { Patch } from "./request/patch.ts";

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
  /** The whole prompt, where the patches do not hold it: before the first request, or if an extension forced one. */
  readonly prompt?: string;
  /** A virtual model picks another for each request. */
  readonly isRouted?: boolean;
  /** The provider's count of the last request's prompt and tools. 0 if this model has given none. */
  readonly headTokens: number;
  /** The blocks of reasoning that an edit of the prompt or the tools would cost the model. Most models lose none. */
  readonly boundThinking: number;
  readonly requests: number;
}

export const NO_HISTORY: History = {
  patches: [],
  chosen: new Set(),
  schemaForm: WHOLE_SCHEMA,
  neighbours: {},
  headTokens: 0,
  boundThinking: 0,
  requests: 0,
};

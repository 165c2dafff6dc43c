import { type SchemaForm, WHOLE_SCHEMA } from "./lean-schema.ts";
import type { Declaration } from "./wire.ts";

/** What the conversation so far has told the provider about tools. */
export interface History {
  /** Every declaration since the last compaction, oldest first. A tool that came back is in it twice. */
  readonly declarations: readonly Declaration[];
  /** The tools that the last request offered. */
  readonly offered: ReadonlySet<string>;
  readonly schemaForm: SchemaForm;
  /** Pi's list of MCP servers in the system prompt. */
  readonly serversSection: string;
  /** What the current model's provider may have cached. 0 before its first answer. */
  readonly cachedTokens: number;
}

export const NO_HISTORY: History = {
  declarations: [],
  offered: new Set(),
  schemaForm: WHOLE_SCHEMA,
  serversSection: "",
  cachedTokens: 0,
};

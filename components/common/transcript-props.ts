import type { JsonObject } from "../../src/util/json.ts";

// Arguments arrive in pieces and results come from old sessions, so either may have any shape.

export interface CallProps {
  readonly args: JsonObject;
  readonly expanded: boolean;
}

export interface ResultProps {
  /** Those of its call. */
  readonly args?: JsonObject;
  readonly text: string;
  readonly details: JsonObject;
  readonly isError: boolean;
  readonly expanded: boolean;
  /** The key that expands it. */
  readonly expandKey: string;
}

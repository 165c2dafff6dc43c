import type { ToolsetState } from "./toolset.ts";

/** A custom session entry that is yet to be written. */
export interface Entry {
  readonly customType: string;
  readonly data: unknown;
}

/** An entry of any type on a session's branch. */
export interface BranchEntry {
  readonly type: string;
  readonly timestamp?: string;
  readonly customType?: string;
  readonly data?: unknown;
  readonly message?: unknown;
}

/** docs/formats.md describes each. The first two are the masking protocol's. */
export const ENTRY = {
  mode: "toolset-resolution-mode",
  focusLabel: "tbox-focus-state",
  onDemand: "tbox-on-demand",
  toolRules: "tbox-tool-rules",
  loans: "tbox-loans",
  change: "tbox-change",
  held: "tbox-held",
  activated: "tbox-activated",
  output: "tbox-output",
} as const;

export interface Move {
  readonly id: string;
  readonly from: ToolsetState;
  readonly to: ToolsetState;
}

/** The data of a `tbox-change` entry, which closes each commit. */
export interface Change {
  /** As a user would type it, with its slash, or the tool call that made the change. */
  readonly command: string;
  /** How many of the entries just before this one the commit wrote. Earlier ones are someone else's. */
  readonly entries: number;
  readonly moved: readonly Move[];
  /** Tools that the commit activated and deactivated. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** Masked tools that were already asleep, which "on" must not wake. */
  readonly dormant: readonly string[];
}

export function ownEntry(customType: string, data: object): Entry {
  return { customType, data: { v: 1, ...data } };
}

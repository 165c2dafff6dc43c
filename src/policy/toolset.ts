export type ToolsetKind = "declared" | "package" | "extension" | "mcp" | "command";

/** `auto` is on demand: on, but undeclared until the model borrows it. */
export type ToolsetState = "on" | "off" | "auto";

export interface Toolset {
  readonly id: string;
  readonly kind: ToolsetKind;
  readonly label: string;
  readonly description?: string;
  /** Names its session entries and pins. */
  readonly persistKey: string;
  /** An id that pi-tbox stored for it, perhaps shared with other toolsets. */
  readonly legacyId?: string;
  readonly defaultEnabled: boolean;
  readonly requires: readonly string[];
  /** Its registered members. Empty for an MCP server that has not connected. */
  readonly tools: readonly string[];
  /** Members that its author declared and Pi has not registered. */
  readonly unregistered: readonly string[];
  readonly emitMemberEvents?: boolean;
}

export const KEY_PREFIX = "toolset-state:";

export const STATE_WORDS: Readonly<Record<ToolsetState, string>> = { on: "on", off: "off", auto: "on demand" };

/** Only these can hold tools that their owner keeps asleep. */
export function mayHaveDormantTools(toolset: Toolset): boolean {
  return toolset.kind === "package" || toolset.kind === "extension";
}

export function isConnecting({ kind, tools }: Toolset): boolean {
  return kind === "mcp" && tools.length === 0;
}

/** A command tool is never declared, so there is nothing to borrow. */
export function canBe({ kind }: Toolset, state: ToolsetState): boolean {
  return state !== "auto" || kind !== "command";
}

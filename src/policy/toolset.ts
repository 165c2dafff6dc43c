/** `auto` is on demand: on, but undeclared until the model borrows it. */
export type ToolsetState = "on" | "off" | "auto";

/** What a toolset's source says of it. Code asks the traits, and never the kind. */
export interface Identity {
  readonly id: string;
  /** For people and `--json`. */
  readonly kind: string;
  readonly label: string;
  /** Where it comes from, if its tools' source does not tell. */
  readonly origin?: string;
  /** Why a call would fail, whatever its state. */
  readonly problem?: string;
  /** An id that pi-tbox stored for it, and whether that id also stands for other toolsets. */
  readonly legacyId?: string;
  readonly sharesLegacyId?: boolean;
  /** Its author named it through the masking protocol, whose copies keep every member active while it is on. */
  readonly isAuthored?: boolean;
  /** Its extension may keep members asleep. */
  readonly mayBeDormant?: boolean;
  /** It is listed before its tools arrive. */
  readonly connects?: boolean;
  /** Scripts call its tools. They are never declared, so there is nothing to borrow. */
  readonly isScripted?: boolean;
  /** Pi leaves all its tools to scripts and `tool_search`, so on is on demand. Bulk commands pass over it unless asked. */
  readonly isScriptOnly?: boolean;
}

export interface Toolset extends Identity {
  readonly description?: string;
  /** Names its session entries and pins. */
  readonly persistKey: string;
  readonly defaultEnabled: boolean;
  readonly requires: readonly string[];
  /** Its registered members. Empty for an MCP server that has not connected. */
  readonly tools: readonly string[];
  /** Members that its author declared and Pi has not registered. */
  readonly unregistered: readonly string[];
  /** Members that take the place of a built-in, and whether it has no other tool. Bulk commands leave them on. */
  readonly standIns: readonly string[];
  readonly onlyStandsIn: boolean;
  readonly emitMemberEvents?: boolean;
}

export const KEY_PREFIX = "toolset-state:";

export const STATE_WORDS: Readonly<Record<ToolsetState, string>> = { on: "on", off: "off", auto: "on demand" };

export function isConnecting({ connects = false, tools }: Toolset): boolean {
  return connects && tools.length === 0;
}

/** Whether a request may yet gain declarations from it. */
export function isAwaited(toolset: Toolset): boolean {
  return isConnecting(toolset) && !toolset.isScriptOnly;
}

export function canBe({ isScripted }: Toolset, state: ToolsetState): boolean {
  return state !== "auto" || !isScripted;
}

export function hasBuiltInsOn({ standIns }: Toolset, choice: { state: ToolsetState; keepBuiltIns?: boolean }): boolean {
  return standIns.length > 0 && (choice.state === "on" || choice.keepBuiltIns === true);
}

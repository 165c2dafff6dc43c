import type {
  BeforeAgentStartEvent,
  EntryRenderer,
  ExtensionContext,
  InputEventResult,
  SessionBeforeCompactEvent,
  SessionStartEvent,
  ToolCallEvent,
  ToolDefinition,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { DeclaredSetting } from "../config/setting.ts";
import type { Messages } from "../history/item.ts";
import type { CostEffect, Snapshot } from "../store/snapshot.ts";
import type { Places } from "./request/places.ts";

type Hook<Event, Result = void> = (event: Event, ctx: ExtensionContext) => Result | Promise<Result>;

export interface RequestFacts {
  readonly places: Places;
  /** The system messages are those of the session, unless Pi has merged them for another extension. */
  readonly mayBeMerged: boolean;
  readonly ctx: ExtensionContext;
}

/** Gives the request's messages anew, each in its place, or nothing to leave them as they are. */
export type RequestStep = (messages: Messages, facts: RequestFacts) => Messages | undefined;

/** What a feature adds to Pi, and the moments at which it may act. `lifecycle.ts` puts them in order. */
export interface Hooks extends CostEffect {
  /** Tools for the model that belong to no toolset. One whose name another extension has is left out. */
  readonly tools?: readonly ToolDefinition[];
  /** By their type, how its entries show in the transcript. The model sees none of that. */
  readonly entryRenderers?: Readonly<Record<string, EntryRenderer>>;
  /** Flags of `pi` that take a word, each with its description. */
  readonly flags?: Readonly<Record<string, string>>;
  /** Its keys of the `tbox` object. A wrong value in one is named at the start and in the reports. */
  readonly settings?: readonly DeclaredSetting[];
  /** Extensions that load after us have not started yet. */
  readonly onStart?: Hook<SessionStartEvent>;
  /** Once every extension has started, and after `/tree`: the moment to register tools and to switch them on. */
  readonly onRestore?: Hook<unknown>;
  /** After a start's `onRestore` of every feature. Also `early`, if a neighbour prompts before all have started. */
  readonly onReady?: Hook<{ readonly early: boolean }>;
  /** After a command or a key has changed what is on. What it returns joins the reply. */
  readonly onCommit?: (before: Snapshot) => string;
  /** After a switch of the model. A start, also a resume, has none. */
  readonly onModel?: Hook<unknown>;
  readonly onInput?: Hook<unknown, InputEventResult | undefined>;
  readonly onPrompt?: Hook<BeforeAgentStartEvent>;
  readonly onRun?: Hook<unknown>;
  readonly editRequest?: RequestStep;
  /** Gives the request anew in the provider's own format, or nothing to leave it as it is. */
  readonly editPayload?: (payload: unknown, ctx: ExtensionContext) => unknown;
  /** Not for a call that is blocked. */
  readonly onCall?: Hook<ToolCallEvent>;
  /** Gives the reason why a call may not run, which the model is told. */
  readonly refuseCall?: (event: ToolCallEvent, ctx: ExtensionContext) => string | undefined;
  /** An extension has opened a dialog, and waits for the user. */
  readonly onAsk?: Hook<unknown>;
  /** The last open dialog has closed. */
  readonly onAnswer?: Hook<unknown>;
  readonly onResult?: Hook<ToolResultEvent>;
  /** Before Pi summarises the conversation. */
  readonly onCompact?: Hook<SessionBeforeCompactEvent, { cancel: true } | undefined>;
  readonly onCompacted?: Hook<unknown>;
  readonly onCompactFailed?: Hook<unknown>;
  /** After the last of a reply's calls, and at the end of a run. */
  readonly onTurnEnd?: Hook<unknown>;
  readonly onSettled?: Hook<unknown>;
  readonly onShutdown?: Hook<unknown>;
}

import type { ToolsetState } from "../../../policy/toolset.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import type { ContextReport } from "../context/report.ts";
import type { ListFilter } from "../listing.ts";
import type { HeadFacts } from "./head.ts";

export interface ScreenProps {
  readonly tab: "tools" | "context";
  readonly flat: boolean;
  readonly filter: ListFilter;
  readonly query: string;
  /** What the last command said, if the screen had to close for it. */
  readonly said?: string;
  readonly intents: ScreenIntents;
}

export interface ScreenIntents {
  /** These commit, and return what to tell the user or throw a refusal. */
  readonly setToolset: (id: string, state: ToolsetState) => string;
  readonly setTool: (name: string, state: ToolsetState) => string;
  /** Runs a line of `/tbox`. */
  readonly ask: (typed: string) => Promise<string>;
  /** For a command with a panel of its own. The screen closes, and opens again after it. */
  readonly askAfterClosing: (typed: string) => void;
  readonly head: (snapshot: Snapshot) => HeadFacts;
  readonly context: (snapshot: Snapshot) => ContextReport;
}

import type { Binding, Deed, TabView } from "../../../bridge/view.ts";
import type { ToolsetState } from "../../../policy/toolset.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import type { ListFilter } from "../listing.ts";
import type { HeadFacts } from "./head.ts";

export const TOOLS_TAB = "Tools";

export interface ScreenProps {
  /** The name of the tab that it opens at. */
  readonly tab: string;
  /** Those that follow Tools. */
  readonly tabs: readonly { readonly name: string; readonly View: TabView }[];
  readonly flat: boolean;
  readonly filter: ListFilter;
  readonly query: string;
  /** What the last action said, if the screen had to close for it. */
  readonly said?: string;
  readonly intents: ScreenIntents;
}

export interface ScreenIntents {
  /** These commit, and return what to tell the user or throw a refusal. */
  readonly setToolset: (id: string, state: ToolsetState) => string;
  readonly setTool: (name: string, state: ToolsetState) => string;
  readonly setSkills: (pattern: string, state: ToolsetState) => string;
  readonly allOnDemand: Deed | undefined;
  readonly undo: Deed | undefined;
  readonly pickProfile: Deed | undefined;
  readonly keepStates: Deed | undefined;
  readonly switches: readonly { readonly binding: Binding; readonly guide: string; readonly flip: Deed }[];
  readonly head: (snapshot: Snapshot) => HeadFacts;
}

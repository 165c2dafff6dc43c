import type { Deed, TabView } from "../../../bridge/view.ts";
import type { ToolsetState } from "../../../policy/toolset.ts";
import type { SavingStep, Snapshot } from "../../../store/snapshot.ts";
import type { Step, Switch } from "../../feature.ts";
import type { ListFilter } from "../listing.ts";
import type { HeadFacts } from "./head.ts";
import type { Spending } from "./spending.ts";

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
  readonly switches: readonly ScreenSwitch[];
  readonly head: (snapshot: Snapshot) => HeadFacts;
  /** These two may take a while. The first gives null if no step would lower the bill. */
  readonly bestStep: (signal: AbortSignal) => BestStep | null | Promise<BestStep | null>;
  readonly spending: (signal: AbortSignal) => Spending | Promise<Spending>;
}

interface ScreenSwitch extends Pick<Switch, "label" | "binding" | "guide" | "isMinor" | "state"> {
  readonly flip: Deed;
}

export interface BestStep extends SavingStep, Pick<Step, "cuts"> {
  readonly take: Deed;
}

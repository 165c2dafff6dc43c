import type { StoreApi } from "zustand/vanilla";
import type { Options } from "../config/setting.ts";
import type { NextTurn, SetupChange } from "../cost/books.ts";
import type { ContextFile } from "../cost/context-files.ts";
import type { RequestEdit } from "../cost/edit.ts";
import type { Estimate } from "../cost/estimate.ts";
import type { History } from "../cost/history.ts";
import type { SchemaForm } from "../cost/lean-schema.ts";
import type { Bill, Pricer } from "../cost/pricer.ts";
import type { Forecast } from "../cost/request/forecast.ts";
import type { Sections } from "../cost/request/patch.ts";
import type { Tariff } from "../cost/tariff.ts";
import type { LiveState } from "../policy/drift.ts";
import type { PinTier } from "../policy/pins.ts";
import type { Switches } from "./switches.ts";

/** What a feature that can be switched saves in each request, or would save. */
export interface Saving {
  /** Its field in `--json`, and its label in the cost reports. */
  readonly key: string;
  readonly label: string;
  readonly amount: Estimate & { readonly enabled: boolean };
  readonly text: string;
}

/** A command that would lower the bill of the open session. `--json` prints it. */
export interface SavingStep {
  readonly command: string;
  readonly text: string;
  /** What each request would save. */
  readonly chars: number;
  readonly tokens: number;
}

/** How a feature changes what requests cost. */
export interface CostEffect {
  readonly schemaForm?: (state: Switches) => SchemaForm | undefined;
  /** How it edits the conversation, and whether it does in that state. */
  readonly edit?: () => RequestEdit;
  readonly isEditing?: (snapshot: Snapshot) => boolean;
  readonly saving?: (snapshot: Snapshot) => Saving | undefined;
  /** A word or two for the status slot, while there is something to show. */
  readonly slotNote?: (snapshot: Snapshot) => string | undefined;

  /** By name, what its tools' descriptions would be in that state. */
  readonly describeTools?: (live: LiveState) => Record<string, string>;
  /** The text of its sections of the prompt, with these tools declared. Blank for one that is left out. */
  readonly sections?: (options: Options, declared: readonly string[]) => Sections;
}

/** Read on demand, so that a session which shows no cost pays for none of it. */
export interface CostSource {
  /** The same object until the model or the prompt changes. */
  readonly pricer: () => Pricer;
  readonly history: () => History;
  readonly tariff: () => Tariff;
  readonly nextTurn: (change: SetupChange) => NextTurn;
  /** How often each tool was called on this branch, and under `skill:<name>` how often each skill was used. */
  readonly calls: () => ReadonlyMap<string, number>;
  /** `AGENTS.md` and its like. Known from the first command or prompt on. */
  readonly contextFiles: () => readonly ContextFile[];
  /** The tokens past which Pi compacts, where our cap sets that for the present model. */
  readonly cap: () => number | undefined;
  readonly effects: readonly CostEffect[];
}

export interface Metering extends CostSource {
  /** The characters that a tool adds to a request while it is declared. */
  readonly costOf: (tool: string) => number;
  /** What the tools that are on add to the next request. */
  readonly bill: () => Bill;
  readonly forecast: () => Forecast;
  /** The whole of the next request, with these tools or those of another forecast. */
  readonly nextRequest: (forecast?: Forecast) => NextTurn;
}

/** All that a view can know. Immutable, and rebuilt from Pi whenever something moves. */
export interface Snapshot extends LiveState, Metering {
  readonly options: Options;
  /** Settings files that could not be read, each as a sentence. */
  readonly problems: readonly string[];
  /** Values in them that we cannot use, and trouble with `mcp.json`. `selectProblems` gives both lists. */
  readonly ignored: readonly string[];
  /** What the project would pin if it were trusted. */
  readonly untrustedPins: PinTier;
  /** Set in a subagent that leaves its tools to this parent process. */
  readonly parentPid: string | undefined;
}

export type SnapshotStore = Pick<StoreApi<Snapshot>, "getState" | "subscribe">;

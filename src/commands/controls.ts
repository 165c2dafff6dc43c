// What a feature lets the user do by a key as well as by a command. Other features reach it here, by type.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Binding, Deed, InnerView, TabView } from "../bridge/view.ts";
import type { ToolsetState } from "../policy/toolset.ts";
import type { ResultActions } from "../store/results.ts";
import type { SavingStep, Snapshot } from "../store/snapshot.ts";
import type { Invocation } from "./command.ts";

/** Where an action runs, and where it answers. */
export type Call = Pick<Invocation, "ctx" | "reply">;
/** With the command that the history is to show as the cause. */
export type NamedCall = Call & Pick<Invocation, "line">;

export interface Action {
  /** Throw a `Refusal` to decline. */
  readonly run: (call: Call) => Promise<void>;
  /** `meanwhile` for an action with a panel of its own, and `for good` for one that reloads Pi. */
  readonly closesScreen?: "meanwhile" | "for good";
}

/** A setting that a key of the screen turns on and off. */
export interface Switch extends Pick<Action, "closesScreen"> {
  readonly key: string;
  /** As the screen's head and its closing line name it. */
  readonly label: string;
  readonly binding: Binding;
  /** Its line in the guide to the keys. */
  readonly guide: string;
  /** The head shows it only while it is on. */
  readonly isMinor?: true;
  /** `off`, or else a word for how it is set, such as `on` or `150k`. */
  readonly state: (snapshot: Snapshot) => string;
  /** Throws a `Refusal` if `set` would, so that the screen does not close for nothing. */
  readonly check?: (ctx: ExtensionContext, isOn: boolean) => void;
  readonly set: (call: Call, isOn: boolean) => Promise<void>;
}

/** A way to lower the bill, which the screen offers while it would pay. */
export interface Step extends Action {
  readonly offer: (snapshot: Snapshot) => SavingStep | undefined;
  /** Of the steps that cut the same thing, only the first feature's is offered. */
  readonly cuts?: "schemas" | "skills";
}

/** One visit to the screen. */
export interface Visit {
  readonly ctx: ExtensionContext;
  readonly deedOf: (action: Action) => Deed;
}

export interface Tab {
  readonly name: string;
  readonly load: (visit: Visit) => Promise<TabView>;
}

/** An entry of a session. With no `path` the session is the open one, and with no `entry` its newest is meant. */
export interface RecordPlace {
  readonly path?: string;
  readonly entry?: string;
}

/** Each has one feature that provides it, and is missing if that feature is. */
export interface Actions {
  readonly openScreen?: (call: Call, tab: string) => Promise<void>;
  readonly switchToolsets?: (call: NamedCall, words: readonly string[], state: ToolsetState) => Promise<void>;
  /** Each pattern is a skill's name or a glob. */
  readonly switchSkills?: (call: NamedCall, patterns: readonly string[], state: ToolsetState) => Promise<void>;
  readonly describeToolsets?: (call: Call, word: string) => Promise<void>;
  readonly allOnDemand?: Action;
  readonly undo?: Action;
  readonly pickProfile?: Action;
  readonly chooseProfile?: (call: NamedCall, name: string | undefined, asDefault: boolean) => Promise<void>;
  readonly keepStates?: Action;
  readonly onResults?: (ctx: ExtensionContext) => ResultActions;
  readonly setOfferedCap?: Action;
  readonly recordsView?: (ctx: ExtensionContext, place: RecordPlace) => Promise<InnerView>;
}

/** What one feature registers. */
export interface Controls {
  readonly actions?: Actions;
  readonly tab?: Tab;
  readonly switch?: Switch;
  readonly step?: Step;
}

/** What all have registered, in their order. It is complete only once every feature has been made. */
export type Registry = () => {
  readonly actions: Actions;
  readonly tabs: readonly Tab[];
  readonly switches: readonly Switch[];
  readonly steps: readonly Step[];
};

export function registered(features: readonly Controls[]): ReturnType<Registry> {
  return {
    actions: Object.assign({}, ...features.map(({ actions }) => actions)),
    tabs: features.flatMap(({ tab }) => tab ?? []),
    switches: features.flatMap((feature) => feature.switch ?? []),
    steps: features.flatMap(({ step }) => step ?? []),
  };
}

/** Runs an action for a view, and gives what it says in place of showing that. */
export async function answerOf({ run }: Action, { ctx, reply }: Call): Promise<string> {
  let said = "";
  const say = async (text: string): Promise<void> => {
    said = text;
  };
  const json = reply.json.bind(reply);
  const print = reply.print.bind(reply);
  const open = reply.open.bind(reply);
  await run({ ctx, reply: { say, fail: say, json, print, open } });
  return said;
}

// The steps that would have lowered a bill, as far as they have not been taken. Each is worked out alone.
import type { Amount } from "../../archive/statement.ts";
import { CAPS, modelKey, OFFERED_CAP } from "../../config/caps.ts";
import { entering, findProfile, readProfiles } from "../../config/profiles.ts";
import { readDefault } from "../../config/starting-profile.ts";
import { toolboxAbsence } from "../../policy/catalog.ts";
import { toolState } from "../../policy/drift.ts";
import type { Entry } from "../../policy/entries.ts";
import { planDeclaredOnDemand } from "../../policy/plans/toggle.ts";
import { toolsMatching } from "../../policy/plans/tool-rule.ts";
import { BUILT_IN_NAMES, isBuiltIn, TOOLBOX_TOOL } from "../../policy/tool.ts";
import { snapshotAfter } from "../../store/preview.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { sum } from "../../util/lists.ts";
import { Refusal } from "../../util/refusal.ts";
import { asArguments, excerpt, plural } from "../../util/text.ts";
import { skillsOnDemand, toolsOff, toolsOnDemand } from "./head-cuts.ts";
import { type Tally, unitOf } from "./tally.ts";

type Remedy = "fold" | "cap" | "lean" | "onDemand" | "off" | "skills";

export interface WhatIf extends Amount {
  readonly remedy: Remedy;
  /** What follows `/tbox` to take the step, and to take it back. */
  readonly command: string;
  readonly undo: string;
  readonly text: string;
  /** What it would have cost in other terms. */
  readonly price: string;
  readonly resultsHidden?: number;
  readonly compactionsAdded?: number;
  readonly model?: string;
  /** What must be so before the command is run. */
  readonly needs?: string;
  /** The names or patterns of the tools or skills that it moves. */
  readonly patterns?: readonly string[];
}

/** A replay is not exact enough to promise less. */
const LEAST_SHARE = 0.01;
export const LEAN = "lean";
const FOR_ONE_SESSION: readonly Remedy[] = ["onDemand", "off", "skills"];

/** The best first. `whole` is all that was read: what was used anywhere in it is not called unused. */
export function whatIfs(tally: Tally, whole: Tally, snapshot: Snapshot): WhatIf[] {
  const unit = unitOf(tally);
  return [...folding(tally, snapshot), ...caps(tally, snapshot), ...cuts(tally, whole, snapshot)]
    .filter((whatIf) => whatIf[unit] > 0 && whatIf[unit] >= tally[unit] * LEAST_SHARE)
    .sort((a, b) => b[unit] - a[unit]);
}

/** Whether both cut the same thing, though their commands may differ. */
export function isSameStep(a: WhatIf, b: WhatIf): boolean {
  const kindOf = ({ remedy }: WhatIf): Remedy => (remedy === "lean" ? "onDemand" : remedy);
  return kindOf(a) === kindOf(b) && a.model === b.model;
}

export function describeTaken({ remedy, command, undo }: WhatIf): string {
  const keep = FOR_ONE_SESSION.includes(remedy)
    ? " To keep it for new sessions: /tbox profile save mine --default."
    : "";
  return `Ran /tbox ${excerpt(command, 40)}. To take it back: /tbox ${undo}.${keep}`;
}

function folding({ fold: { would } }: Tally, snapshot: Snapshot): WhatIf[] {
  if (isSwitchedOn(snapshot, "fold")) return [];
  const { results: resultsHidden, compactions: compactionsAdded, ...amount } = would;
  const price = `${plural(resultsHidden, "result")} hidden until recalled`;
  const words = { command: "fold on", undo: "fold off", text: "Fold old tool results", price };
  return [{ remedy: "fold", ...words, ...amount, resultsHidden, compactionsAdded }];
}

function caps(tally: Tally, snapshot: Snapshot): WhatIf[] {
  const selected = snapshot.tariff().model;
  const size = `${OFFERED_CAP / 1_000}k`;
  return [...tally.caps]
    .filter(([model]) => !isCapped(snapshot, model))
    .map(([model, { would }]) => ({
      remedy: "cap",
      command: `cap ${size}`,
      undo: "cap off",
      text: `Cap ${model.slice(model.indexOf("/") + 1)} at ${size} tokens`,
      price: describeCompactions(would.compactions),
      cost: would.cost,
      tokens: would.tokens,
      compactionsAdded: would.compactions,
      model,
      needs: selected && modelKey(selected) === model ? undefined : `Select ${model} with /model first`,
    }));
}

export function describeCompactions(added: number): string {
  return added > 0 ? plural(added, "more compaction") : "earlier compactions";
}

export function isCapped({ options }: Snapshot, model: string): boolean {
  return Object.hasOwn(CAPS.read(options, "global").value ?? {}, model);
}

function cuts(tally: Tally, whole: Tally, snapshot: Snapshot): WhatIf[] {
  // Focus refuses every one of them.
  if (snapshot.ledger.focus) return [];
  const off = unusedTools(tally, whole, snapshot);
  return toolboxAbsence(snapshot.catalog)
    ? [off]
    : [off, onDemand(tally, snapshot), unusedSkills(tally, whole, snapshot)];
}

function unusedTools(tally: Tally, whole: Tally, snapshot: Snapshot): WhatIf {
  const isIdle = (name: string): boolean => {
    const tool = snapshot.catalog.tools.get(name);
    const isOwnToolOfPi = !tool || isBuiltIn(tool) || BUILT_IN_NAMES.has(name);
    return !isOwnToolOfPi && !whole.calls[name] && toolState(snapshot, name) === "active";
  };
  const { names, ...amount } = toolsOff(tally, isIdle);
  const patterns = shortened(names, snapshot);
  const words = { command: `tool ${asArguments(patterns)} off`, undo: "undo", price: "out of the model's reach" };
  return {
    remedy: "off",
    text: `Switch off ${plural(names.length, "tool")} never called`,
    ...words,
    ...amount,
    patterns,
  };
}

/** A server whose tools are all among them is one pattern. */
function shortened(names: readonly string[], { catalog }: Snapshot): string[] {
  const all = new Set(names);
  return [...Map.groupBy(names, (name) => catalog.tools.get(name)?.namespace?.name)].flatMap(([server, tools]) => {
    const matched = server === undefined ? [] : toolsMatching(catalog, `${server}__*`);
    const isWhole = matched.length === tools.length && matched.every(({ name }) => all.has(name));
    return isWhole ? `${server}__*` : tools;
  });
}

function onDemand(tally: Tally, snapshot: Snapshot): WhatIf {
  const lean = leanEntries(snapshot);
  const plan = lean ? { entries: lean } : planDeclaredOnDemand(snapshot);
  const after = snapshotAfter(snapshot, plan instanceof Refusal ? [] : plan.entries);
  const { tools } = snapshot.catalog;
  // A default profile also reaches the tools of other projects.
  const isElsewhere = (name: string): boolean => !BUILT_IN_NAMES.has(name) && !isOurs(name);
  const isMoved = (name: string): boolean =>
    tools.has(name)
      ? after.onDemand.has(name) && !snapshot.onDemand.has(name)
      : lean !== undefined && isElsewhere(name);
  const { names, ...amount } = toolsOnDemand(tally, isMoved, snapshot.costOf(TOOLBOX_TOOL));
  const lookups = sum(names.map((name) => tally.lookupCounts[name] ?? 0));
  const words = {
    text: `Put ${plural(names.length, "tool")} on demand`,
    price: lookups > 0 ? plural(lookups, "more lookup") : "no lookup needed",
  };
  return lean
    ? { remedy: "lean", command: `profile ${LEAN} --default`, undo: "profile off --default", ...words, ...amount }
    : { remedy: "onDemand", command: "all auto --on", undo: "undo", ...words, ...amount };
}

function isOurs(tool: string): boolean {
  return tool === TOOLBOX_TOOL || tool.startsWith("tbox_");
}

/** Undefined if the user has chosen anything, as a profile would take the place of that. */
function leanEntries({ options, ledger }: Snapshot): Entry[] | undefined {
  const lean = findProfile(readProfiles(options).all, LEAN);
  const hasChosen = ledger.profile || ledger.choices.size + ledger.rules.length > 0 || readDefault(options).profile;
  return hasChosen || lean?.source !== "built-in" ? undefined : entering(lean, "default");
}

function unusedSkills(tally: Tally, whole: Tally, snapshot: Snapshot): WhatIf {
  const on = new Set(snapshot.skills.flatMap(({ name, state }) => (state === "on" ? name : [])));
  const isIdle = (name: string): boolean => on.has(name) && !whole.skillUses[name];
  const { names, ...amount } = skillsOnDemand(tally, isIdle, snapshot.costOf(TOOLBOX_TOOL));
  const text = `Put ${plural(names.length, "unused skill")} on demand`;
  const words = { command: `skill ${asArguments(names)} auto`, undo: "undo", text, price: "only their names are sent" };
  return { remedy: "skills", ...words, ...amount, patterns: names };
}

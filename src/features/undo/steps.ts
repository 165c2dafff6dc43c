import type { BranchEntry, Entry } from "../../policy/entries.ts";
import { dataOf, ENTRY, SESSION_START } from "../../policy/entries.ts";
import type { Choice, Choices, Ledger } from "../../policy/ledger.ts";
import { emptyLedger, extendLedger } from "../../policy/ledger.ts";
import type { ToolRule } from "../../policy/tool-rules.ts";

/** A change of tool states, and the ledger before it. */
export interface Step {
  readonly command: string;
  readonly before: Ledger;
  /** What takes it back, where it changed something other than the tools. */
  readonly inverse?: readonly Entry[];
}

/** Another extension's entry can look like a choice, so only keys known to be toolsets' count. */
export type IsOurs = (key: string) => boolean;

/** The changes on a branch that are not taken back yet, oldest first. What a session starts with is none. */
export function stepsOn(branch: readonly BranchEntry[], isOurs: IsOurs): Step[] {
  const entries = branch.filter(({ type }) => type === "custom");
  const steps: Step[] = [];
  let [ledger, from] = [emptyLedger(), 0];
  const advance = (to: number, command: string): void => {
    const before = ledger;
    ledger = extendLedger(ledger, entries.slice(from, to));
    from = to;
    if (ledger !== before && stateText(before, isOurs) !== stateText(ledger, isOurs)) steps.push({ command, before });
  };
  const foreign = "another extension's toggle";

  for (const [at, { customType, data }] of entries.entries()) {
    if (customType !== ENTRY.change) continue;
    const { command = "", entries: count = Infinity, undoes, inverse } = dataOf(ENTRY.change, data);
    advance(Math.max(from, at - count), foreign);
    const earlier = steps.length;
    advance(at + 1, command);
    if (inverse) steps.push({ command, before: ledger, inverse });
    else if (undoes) steps.length = Math.max(0, earlier - 1);
    else if (steps.length > earlier && (command === SESSION_START || command.startsWith("pi --"))) steps.length = 0;
  }
  advance(entries.length, foreign);
  return steps;
}

/** The choices under no profile, and then under each that lies over them. */
export function layersOf({ choices, rules, profile }: Choices): Choices[] {
  return [...(profile ? layersOf(profile.earlier) : []), { choices, rules, profile }];
}

export function choiceText(choice: Choice | undefined): string {
  return `${choice?.state} ${choice?.keepBuiltIns === true}`;
}

export function rulesText(rules: readonly ToolRule[]): string {
  return JSON.stringify(rules.map(({ at: _at, ...rule }) => rule));
}

export function layerText({ choices, rules, profile }: Choices, isOurs: IsOurs): string {
  const chosen = [...choices].flatMap(([key, choice]) => (isOurs(key) ? `${key} ${choiceText(choice)}` : []));
  return JSON.stringify([profile?.name, profile?.cause, chosen.sort(), rulesText(rules)]);
}

export function focusText({ focus }: Ledger): string {
  return JSON.stringify([focus?.allowlist, focus?.scripts]);
}

function stateText(ledger: Ledger, isOurs: IsOurs): string {
  return [...layersOf(ledger).map((layer) => layerText(layer, isOurs)), focusText(ledger)].join();
}

import { CODEMODE_TOOL } from "../cost/codemode.ts";
import type { History } from "../cost/history.ts";
import { isSlim } from "../cost/lean-schema.ts";
import type { Bill, Pricer } from "../cost/pricer.ts";
import type { LiveState } from "../policy/drift.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import type { Snapshot } from "./snapshot.ts";

/** Read on demand, so that a session which shows no cost pays for none of it. */
export interface CostSource {
  /** The same object until the model or the prompt changes. */
  readonly pricer: () => Pricer;
  readonly history: () => History;
}

export interface Metering extends CostSource {
  /** The characters that a tool adds to a request while it is declared. */
  readonly costOf: (tool: string) => number;
  /** What the tools that are on add to the next request. */
  readonly bill: () => Bill;
}

/** The tools that the next request offers, in Pi's order. */
export function offeredTools({ active, masked }: LiveState): string[] {
  return [...active].filter((name) => name !== ANCHOR_TOOL && !masked.has(name));
}

/** Completes a snapshot with its costs. */
export function metered(state: Omit<Snapshot, keyof Metering>, source: CostSource): Snapshot {
  const { catalog, active, options } = state;
  const billFor = (names: () => Iterable<string>): (() => Bill) => {
    let last: { pricer: Pricer; bill: Bill } | undefined;
    return () => {
      const pricer = source.pricer();
      if (last?.pricer !== pricer) last = { pricer, bill: pricer.bill(state, names(), isSlim(options)) };
      return last.bill;
    };
  };
  const bill = billFor(() => offeredTools(state));
  // Codemode changes what every other tool costs, so it counts only while it is active.
  const allOn = billFor(() =>
    [...catalog.tools.keys(), ...catalog.internalTools.keys()].filter(
      (name) => name !== CODEMODE_TOOL || active.has(name),
    ),
  );
  const codemodeAlone = billFor(() => [CODEMODE_TOOL]);
  // A command tool is not declared when it is on: it costs its usage in the prompt, or nothing.
  const costIfOn = (name: string): number | undefined =>
    catalog.ownerOf.get(name)?.isScripted
      ? source
          .pricer()
          .usageChars((tool) => tool === name || !state.masked.has(tool))
          .get(name)
      : (allOn().chars.get(name) ?? codemodeAlone().chars.get(name));
  const costOf = (name: string): number => bill().chars.get(name) ?? costIfOn(name) ?? 0;
  return { ...state, pricer: source.pricer, history: source.history, bill, costOf };
}

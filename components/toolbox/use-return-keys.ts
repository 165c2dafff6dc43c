import { type Binding, KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import { type Outcome, useOutcome } from "../../hooks/use-outcome.ts";
import type { LoanSummary } from "../../src/store/loans.ts";
import { Refusal } from "../../src/util/refusal.ts";
import type { Row } from "./rows.ts";

/** Ends the loans and returns what to tell the user, or throws a refusal. */
export type OnReturn = (loans: readonly LoanSummary[]) => string;

const RETURN: Binding = { ...KEYS.confirm, id: "tbox.toolbox.return" };
const RETURN_ALL: Binding = { ...KEYS.clearAll, id: "tbox.toolbox.returnAll" };

/** The keys that move and that end loans, and how the last one turned out. */
export function useReturnKeys(
  moves: readonly KeyAction[],
  row: Row | undefined,
  all: readonly LoanSummary[],
  onReturn: OnReturn,
): { actions: KeyAction[]; notice: Outcome | undefined } {
  const [notice, attempt] = useOutcome();
  const end = (loans: readonly LoanSummary[]): (() => void) =>
    attempt(() => {
      if (loans.length === 0) throw new Refusal("Nothing here is on loan.");
      return onReturn(loans);
    });
  const actions = [
    { binding: RETURN, run: end(row?.loans ?? []), label: "return" },
    { binding: RETURN_ALL, run: end(all), label: "return all" },
  ];
  const dismissing = moves.map((move) => ({ ...move, run: attempt(() => void move.run()) }));
  return { actions: [...dismissing, ...(all.length > 0 ? actions : [])], notice };
}

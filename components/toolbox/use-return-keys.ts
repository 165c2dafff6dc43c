import { useState } from "react";
import { type Binding, KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { LoanSummary } from "../../src/store/loans.ts";
import { Refusal } from "../../src/util/refusal.ts";
import type { Row } from "./rows.ts";

/** Ends the loans and returns what to tell the user, or throws a refusal. */
export type OnReturn = (loans: readonly LoanSummary[]) => string;

interface Notice {
  readonly text: string;
  readonly tone: "success" | "warning";
}

const RETURN: Binding = { ...KEYS.confirm, id: "tbox.toolbox.return" };
const RETURN_ALL: Binding = { ...KEYS.clearAll, id: "tbox.toolbox.returnAll" };

/** The keys that end loans, and how the last one turned out, until the cursor moves. */
export function useReturnKeys(
  rows: readonly Row[],
  cursor: number,
  all: readonly LoanSummary[],
  onReturn: OnReturn,
): { actions: KeyAction[]; notice: Notice | undefined; dismiss: () => void } {
  const [notice, setNotice] = useState<Notice>();
  const end = (loans: readonly LoanSummary[]) => (): void => {
    try {
      if (loans.length === 0) throw new Refusal("Nothing here is on loan.");
      setNotice({ text: onReturn(loans), tone: "success" });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setNotice({ text: error.message, tone: "warning" });
    }
  };
  const actions = [
    { binding: RETURN, run: end(rows[cursor]?.loans ?? []), label: "return" },
    { binding: RETURN_ALL, run: end(all), label: "return all" },
  ];
  return { actions: all.length > 0 ? actions : [], notice, dismiss: () => setNotice(undefined) };
}

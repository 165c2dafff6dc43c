import { useMemo, useState } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { KEYS, STEP_KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Attempt } from "../../hooks/use-outcome.ts";
import { useSnapshot } from "../../hooks/use-selector.ts";
import type { SpendIntents } from "../../src/features/spend/intents.ts";
import type { Tally } from "../../src/features/spend/tally.ts";
import { describeTaken, isSameStep, type WhatIf, whatIfs } from "../../src/features/spend/what-if.ts";
import { Refusal } from "../../src/util/refusal.ts";

export interface Step extends WhatIf {
  /** It has been taken, or another step has left it nothing to save. */
  readonly isDone?: boolean;
}

/**
 * The steps of a level, and the keys that take them and take them back. A step keeps its place once it is done, so that
 * a key which is pressed twice does not take the next one. A level with no `tally` has none.
 */
export function useSteps(
  intents: SpendIntents,
  tally: Tally | undefined,
  whole: Tally,
  attempt: Attempt,
): { steps: readonly Step[]; keys: KeyAction[] } {
  const { close, store } = useEnvironment();
  const snapshot = useSnapshot();
  const [taken, setTaken] = useState<readonly WhatIf[]>([]);
  const first = useMemo(() => (tally ? whatIfs(tally, whole, store.getState()) : []), [tally, whole, store]);
  const steps = useMemo((): Step[] => {
    const now = tally ? whatIfs(tally, whole, snapshot) : [];
    const kept = first.map((step) => now.find((each) => isSameStep(each, step)) ?? { ...step, isDone: true });
    return [...kept, ...now.filter((step) => !first.some((each) => isSameStep(each, step)))].slice(0, STEP_KEYS.length);
  }, [first, tally, whole, snapshot]);

  const take = (step: Step): Promise<string> | undefined => {
    if (step.isDone) throw new Refusal("That step is done.");
    const answered = intents.deedFor(step)(close);
    return answered?.then((answer) => {
      setTaken((earlier) => [...earlier.filter((each) => !isSameStep(each, step)), step]);
      return `${describeTaken(step)} ${answer}`;
    });
  };
  const takeBack = (step: WhatIf): Promise<string> | undefined => {
    const answered = intents.undoFor(step)(close);
    setTaken(taken.slice(0, -1));
    return answered;
  };
  const last = taken.at(-1);
  const keys = STEP_KEYS.flatMap((binding, at): KeyAction[] => {
    const step = steps[at];
    return step ? [{ binding, run: attempt(() => take(step)), label: step.isDone ? undefined : "take that step" }] : [];
  });
  return {
    steps,
    keys: last ? [...keys, { binding: KEYS.undo, run: attempt(() => takeBack(last)), label: "take it back" }] : keys,
  };
}

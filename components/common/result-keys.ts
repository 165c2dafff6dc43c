import { KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Attempt } from "../../hooks/use-outcome.ts";
import type { ResultActions } from "../../src/store/results.ts";
import { Refusal } from "../../src/util/refusal.ts";

/** The two keys that act on one tool result. `id` is its entry, or undefined where something else is selected. */
export function resultKeys(actions: ResultActions | undefined, id: string | undefined, attempt: Attempt): KeyAction[] {
  if (!actions) return [];
  const onResult = (act: (id: string) => string): (() => void) =>
    attempt(() => {
      if (id === undefined) throw new Refusal("Select a single tool result first.");
      return act(id);
    });
  return [
    { binding: KEYS.foldResult, run: onResult(actions.fold), label: "fold" },
    { binding: KEYS.keepResult, run: onResult(actions.keep), label: "keep whole" },
  ];
}

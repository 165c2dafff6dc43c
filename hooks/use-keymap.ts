import { matchesKey } from "@earendil-works/pi-tui";
import type { ViewEnvironment } from "./environment.ts";
import { useEnvironment } from "./environment.ts";
import type { Binding } from "./keys.ts";
import { useInput } from "./use-input.ts";

export interface KeyAction {
  readonly binding: Binding;
  readonly run: () => void;
  /** Puts it in the help line. Actions with the same label share a hint. */
  readonly label?: string;
}

export interface Hint {
  readonly keys: string;
  readonly label: string;
}

const KEY_LABELS = new Map(
  Object.entries({ up: "↑", down: "↓", left: "←", right: "→", escape: "esc", pageUp: "pgup", pageDown: "pgdn" }),
);

/** One keymap drives both the input and the help line. The first match wins; other keys go to `onText`. */
export function useKeymap(actions: readonly KeyAction[], onText?: (data: string) => void): Hint[] {
  const { keysOf } = useEnvironment();
  useInput((input) => {
    if (input.type !== "key") return;
    const action = actions.find(({ binding }) => keysOf(binding).some((key) => matchesKey(input.data, key)));
    if (action) action.run();
    else onText?.(input.data);
  });

  return hintsOf(actions, keysOf);
}

export function hintsOf(actions: readonly Omit<KeyAction, "run">[], keysOf: ViewEnvironment["keysOf"]): Hint[] {
  return [...Map.groupBy(actions, ({ label }) => label)].flatMap(([label, shared]) => {
    const keys = shared.flatMap(({ binding }) => keysOf(binding).slice(0, 1)).map((key) => KEY_LABELS.get(key) ?? key);
    if (label === undefined || keys.length === 0) return [];
    return { label, keys: keys.join(keys.every((key) => "↑↓←→".includes(key)) ? "" : "/") };
  });
}

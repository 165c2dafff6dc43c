import { useEnvironment } from "./environment.ts";
import { KEYS } from "./keys.ts";
import { type Hint, type KeyAction, useKeymap } from "./use-keymap.ts";
import type { Search } from "./use-search.ts";
import type { Window } from "./use-window.ts";

/** The keys of a searchable list: movement, the view's own, typing searches, and Esc clears and then closes. */
export function useSearchKeys(
  search: Search,
  window: Window,
  actions: readonly KeyAction[],
  closeLabel = "close",
): Hint[] {
  const { close } = useEnvironment();
  const cancel =
    search.query === "" ? { run: close, label: closeLabel } : { run: () => search.set(""), label: "clear" };
  return useKeymap([...window.actions, ...actions, { binding: KEYS.cancel, ...cancel }], search.type);
}

import { type Binding, KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Window } from "../../hooks/use-window.ts";

export const BLACKBOX_KEYS = {
  export: { id: "tbox.export", keys: ["ctrl+x"] },
  language: { id: "tbox.language", keys: ["ctrl+l"] },
  complete: { id: "tbox.complete", keys: ["tab"], follows: "tui.input.tab" },
} as const satisfies Record<string, Binding>;

/** A list's keys, less Home and End, which its search field gets. */
export function listMovement({ actions }: Window): KeyAction[] {
  return actions.filter(({ binding }) => binding !== KEYS.first && binding !== KEYS.last);
}

import { type Binding, KEYS, STEP_KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import type { Attempt } from "../../hooks/use-outcome.ts";
import type { GuideRow, TabFrame } from "../common/tab.ts";

export const SPEND_KEYS = {
  period: { id: "tbox.spend.period", keys: ["p"] },
  scope: { id: "tbox.spend.scope", keys: ["s"] },
} as const satisfies Record<string, Binding>;

const GUIDE: readonly GuideRow[] = [
  ["Open the row, down to Blackbox", KEYS.confirm],
  ["Go back, or close", KEYS.cancel],
  ["List the same money another way", KEYS.close, KEYS.open],
  ["The next period", SPEND_KEYS.period],
  ["All projects, this one, or this session", SPEND_KEYS.scope],
  ["Take that step", ...STEP_KEYS],
  ["Take the last step back", KEYS.undo],
];

/** The screen's own undo is not offered here, as it would not take back a step that wrote a setting. */
export function sharedKeys(frame: TabFrame, attempt: Attempt): KeyAction[] {
  return frame.keys(attempt, GUIDE).map((key) => (key.binding === KEYS.undo ? { ...key, label: undefined } : key));
}

import { KEYS } from "../../hooks/keys.ts";
import type { KeyAction } from "../../hooks/use-keymap.ts";
import { useOutcome } from "../../hooks/use-outcome.ts";
import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";
import type { ResultIntents } from "../../src/features/blackbox/result-intents.ts";
import type { Line } from "../common/line.ts";
import { outcomeLines } from "../common/outcome-lines.ts";
import { useBodyHeight } from "../common/panel.tsx";
import { resultKeys } from "../common/result-keys.ts";
import { useReportWidth } from "../common/scroll-panel.tsx";

interface ResultKeys {
  /** What the last of them did. */
  readonly said: readonly Line[];
  readonly keysFor: (record: BlackboxRecord | undefined) => KeyAction[];
}

/** Fold, keep and undo, in the list and in a record alike. */
export function useResultKeys({ actions, undo }: ResultIntents): ResultKeys {
  const [outcome, attempt] = useOutcome();
  return {
    said: outcomeLines(outcome, useReportWidth(), useBodyHeight()),
    keysFor: (record) => [
      ...resultKeys(actions, record?.id, attempt),
      ...(actions && undo ? [{ binding: KEYS.undo, run: attempt(undo), label: "undo" }] : []),
    ],
  };
}

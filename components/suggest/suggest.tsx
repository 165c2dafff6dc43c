import { type ReactElement, useCallback } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import { useSelector } from "../../hooks/use-selector.ts";
import { advise } from "../../src/features/suggest/advice.ts";
import type { Ticked } from "../../src/features/suggest/cuts.ts";
import type { Usage } from "../../src/features/suggest/usage.ts";
import type { Snapshot } from "../../src/store/snapshot.ts";
import { Checklist } from "./checklist.tsx";
import { Report } from "./report.tsx";

export interface SuggestProps {
  readonly usage: Usage;
  /** May throw a `Refusal`, which the panel shows, keeping the ticks. */
  readonly onApply: (ticked: readonly Ticked[]) => void;
}

export function Suggest({ usage, onApply }: SuggestProps): ReactElement {
  const { live } = useEnvironment();
  const advice = useSelector(useCallback((snapshot: Snapshot) => advise(snapshot, usage), [usage]));
  return live && advice.suggestions.length > 0 ? (
    <Checklist advice={advice} onApply={onApply} />
  ) : (
    <Report advice={advice} />
  );
}

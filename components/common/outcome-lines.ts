import type { Outcome } from "../../hooks/use-outcome.ts";
import { abridged, type Line, wrapped } from "./line.ts";

/** What the last key did, in at most a third of a panel's body. */
export function outcomeLines(outcome: Outcome | undefined, width: number, bodyHeight: number): readonly Line[] {
  if (!outcome) return [];
  const lines = wrapped(
    outcome.text.replace(/[.:]?\n/g, (end) => (end.startsWith(":") ? ": " : ". ")),
    width,
    { tone: outcome.tone },
  );
  return abridged(lines, Math.floor(bodyHeight / 3), width);
}

import { useState } from "react";
import { Refusal } from "../src/util/refusal.ts";

export interface Outcome {
  readonly text: string;
  readonly tone: "success" | "warning";
}

/** Makes a key's `run` of work that returns what to tell the user, if anything, or throws a refusal. */
type Attempt = (work: () => string | undefined) => () => void;

/** How the last attempt turned out. It shows only at the place where it was made, such as a row. */
export function useOutcome(place?: unknown): [Outcome | undefined, Attempt] {
  const [last, setLast] = useState<Outcome & { place: unknown }>();
  const attempt: Attempt = (work) => () => {
    try {
      const text = work();
      setLast(text ? { text, tone: "success", place } : undefined);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setLast({ text: error.message, tone: "warning", place });
    }
  };
  return [last?.place === place ? last : undefined, attempt];
}

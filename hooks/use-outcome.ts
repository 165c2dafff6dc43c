import { useState } from "react";
import { messageOf, Refusal } from "../src/util/refusal.ts";

export interface Outcome {
  readonly text: string;
  readonly tone: "success" | "warning";
}

/** Makes a key's `run` of work that returns what to tell the user, if anything, or throws a refusal. */
export type Attempt = (work: () => string | undefined | Promise<string>) => () => void;

/** How the last attempt turned out. It shows only at the place where it was made, such as a row. */
export function useOutcome(place?: unknown, initial?: string): [Outcome | undefined, Attempt] {
  const [last, setLast] = useState<(Outcome & { place: unknown }) | undefined>(
    initial ? { text: initial, tone: "success", place } : undefined,
  );
  const succeed = (text: string | undefined): void => setLast(text ? { text, tone: "success", place } : undefined);
  const fail = (error: unknown): void => setLast({ text: messageOf(error), tone: "warning", place });
  const attempt: Attempt = (work) => () => {
    try {
      const result = work();
      if (result instanceof Promise) result.then(succeed, fail);
      else succeed(result);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fail(error);
    }
  };
  return [last?.place === place ? last : undefined, attempt];
}

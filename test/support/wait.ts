import { setTimeout as sleep } from "node:timers/promises";

/** Only bounds a hang, so it is far above what a loaded machine needs. */
const PATIENCE_MS = 60_000;

type Falsy = false | null | undefined | 0 | "";

/** Polls until `check` gives a truthy value and returns it. `explain` says what never happened. */
export async function until<T>(
  check: () => T | Falsy | Promise<T | Falsy>,
  explain: () => string = () => String(check),
  timeoutMs = PATIENCE_MS,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    // Read before the check, so that a process that was starved past the deadline still gets one more look.
    const isLate = performance.now() > deadline;
    const value = await check();
    if (value) return value;
    if (isLate) throw new Error(`Timed out waiting for ${explain()}`);
    await sleep(10);
  }
}

/** Whether `text` holds a string, matches a pattern or satisfies a predicate. */
export function matches(text: string, wanted: TextMatcher): boolean {
  if (typeof wanted === "function") return wanted(text);
  return typeof wanted === "string" ? text.includes(wanted) : text.search(wanted) >= 0;
}

export type TextMatcher = string | RegExp | ((text: string) => boolean);

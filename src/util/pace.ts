// Long work that lets the event loop run, so that Pi stays responsive.

/** A key that arrives meanwhile waits this long, and must still be drawn within a frame of 16 ms. */
const LONGEST_HOLD_MS = 4;

type Signal = { throwIfAborted: () => void };

/** Gives what to await between two pieces of work. That is a turn of the loop once it has been held for a while. */
export function pacer(signal?: Signal): () => Promise<void> | undefined {
  let since = performance.now();
  const pause = async (): Promise<void> => {
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    since = performance.now();
  };
  return () => (performance.now() - since < LONGEST_HOLD_MS ? undefined : pause());
}

/** Runs work that yields wherever it may be interrupted. */
export async function inTurns(work: Iterable<unknown>, signal?: Signal): Promise<void> {
  const pause = pacer(signal);
  for (const _piece of work) {
    const turn = pause();
    if (turn) await turn;
  }
  await new Promise(setImmediate);
}

export function eachInTurn<Item>(items: Iterable<Item>, visit: (item: Item) => void, signal?: Signal): Promise<void> {
  return inTurns(Iterator.from(items).map(visit), signal);
}

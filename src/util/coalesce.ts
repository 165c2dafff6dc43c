/** Two extensions that answer each other's writes from microtasks would otherwise never yield to Pi. */
const MOST_RUNS_PER_TICK = 25;

/** Turns any number of calls into one run of `task`, in a microtask. */
export function coalesced(task: () => void): () => void {
  let queued = false;
  let runs = 0;
  return () => {
    if (queued || runs >= MOST_RUNS_PER_TICK) return;
    queued = true;
    if (runs++ === 0) {
      setImmediate(() => {
        runs = 0;
      });
    }
    queueMicrotask(() => {
      queued = false;
      try {
        task();
      } catch {
        // A throw here would end Pi. The same work runs again at the next event, where Pi reports errors.
      }
    });
  };
}

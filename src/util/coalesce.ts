/** Two extensions that answer each other's writes from microtasks would otherwise never yield to Pi. */
const MOST_RUNS_PER_TICK = 25;

/** Turns any number of calls into one run of `task`, in a microtask. Past the limit, that run comes a little later. */
export function coalesced(task: () => void): () => void {
  let queued = false;
  let runs = 0;
  let isOwed = false;
  /** Doubles while every tick ends with a run owed, so that such a quarrel dies down. */
  let pauseMs = 1;
  const endTick = (): void => {
    if (isOwed) setTimeout(request, pauseMs).unref();
    pauseMs = isOwed ? Math.min(pauseMs * 2, 60_000) : 1;
    runs = 0;
    isOwed = false;
  };
  const request = (): void => {
    if (queued) return;
    isOwed = runs >= MOST_RUNS_PER_TICK;
    if (isOwed) return;
    queued = true;
    if (runs++ === 0) setImmediate(endTick);
    queueMicrotask(() => {
      queued = false;
      try {
        task();
      } catch {
        // A throw here would end Pi. The same work runs again at the next event, where Pi reports errors.
      }
    });
  };
  return request;
}

import { getHeapStatistics } from "node:v8";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { record } from "../../support/journal.ts";

/** `/strain` starts to watch, and the next one records the longest hold of the event loop and the most added memory. */
export default function strain(pi: ExtensionAPI): void {
  let stop: (() => object) | undefined;
  pi.registerCommand("strain", {
    async handler() {
      if (stop) record("strain", stop());
      stop = stop ? undefined : watch();
    },
  });
}

function watch(): () => object {
  const before = process.memoryUsage.rss();
  const heapBefore = heapInUse();
  let last = performance.now();
  let holdMs = 0;
  let most = before;
  let mostHeap = heapBefore;
  const timer = setInterval(() => {
    const now = performance.now();
    holdMs = Math.max(holdMs, now - last);
    most = Math.max(most, process.memoryUsage.rss());
    mostHeap = Math.max(mostHeap, heapInUse());
    last = now;
  }, 1);
  return () => {
    clearInterval(timer);
    return { holdMs, addedMb: (most - before) / 1e6, heapMb: (mostHeap - heapBefore) / 1e6 };
  };
}

/** With the garbage that has not been collected yet. */
function heapInUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

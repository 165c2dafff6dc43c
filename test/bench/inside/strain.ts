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
  let [last, holdMs, most] = [performance.now(), 0, before];
  const timer = setInterval(() => {
    const now = performance.now();
    holdMs = Math.max(holdMs, now - last);
    most = Math.max(most, process.memoryUsage.rss());
    last = now;
  }, 1);
  return () => {
    clearInterval(timer);
    return { holdMs, addedMb: (most - before) / 1e6 };
  };
}

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { record } from "../../support/journal.ts";

/** `/heap` records the memory in use after full collections. It needs `--expose-gc`. */
export default function heap(pi: ExtensionAPI): void {
  pi.registerCommand("heap", {
    async handler() {
      for (let pass = 0; pass < 3; pass++) await gc({ type: "major", execution: "async", flavor: "last-resort" });
      record("heap", process.memoryUsage());
    },
  });
}

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { warn } from "../../pi/notices.ts";
import { plural } from "../../util/text.ts";
import type { Inventory } from "./command-tools.ts";

/** Tells the user of each trouble once, when it appears. */
export function createNotifier(): (ctx: ExtensionContext, inventory: Inventory) => void {
  let told = new Set<string>();
  return (ctx, inventory) => {
    const troubles = troublesOf(inventory);
    const fresh = troubles.filter((trouble) => !told.has(trouble));
    told = new Set(troubles);
    warn(ctx, fresh, "/dynamic-tools");
  };
}

function troublesOf({ candidates, problems, trust }: Inventory): string[] {
  const waiting = trust === "undecided" ? candidates.filter(({ scope }) => scope === "project").length : 0;
  const untrusted = `This project has ${plural(waiting, "command tool")}, off until you trust it. /dynamic-tools shows what would run, and /dynamic-tools trust allows it.`;
  return [
    ...(waiting > 0 ? [untrusted] : []),
    ...problems,
    ...candidates.flatMap(({ path, barrier, error }) => {
      if (barrier) return barrier.kind === "skipped" ? `Skipped ${path}: ${barrier.reason}` : [];
      return error ?? [];
    }),
  ];
}

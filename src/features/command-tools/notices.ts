import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { plural, safeText } from "../../util/text.ts";
import type { Inventory } from "./command-tools.ts";

const MOST_LINES = 5;

/** Tells the user of each trouble once, when it appears. */
export function createNotifier(): (ctx: ExtensionContext, inventory: Inventory) => void {
  let told = new Set<string>();
  return (ctx, inventory) => {
    const troubles = troublesOf(inventory);
    const fresh = troubles.filter((trouble) => !told.has(trouble));
    told = new Set(troubles);
    if (fresh.length === 0) return;
    const more = fresh.length > MOST_LINES ? [`/dynamic-tools shows ${fresh.length - MOST_LINES} more.`] : [];
    const text = safeText([...fresh.slice(0, MOST_LINES), ...more].join("\n"));
    // With no interface, stdout belongs to the answer.
    if (ctx.hasUI) ctx.ui.notify(text, "warning");
    else process.stderr.write(`${text}\n`);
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

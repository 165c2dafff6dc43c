// What the screen shows a moment after it has opened, because a long session takes a while to work it out.
import { setTimeout as pause } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { offersOf } from "../../../commands/offers.ts";
import { onlyNotesSince } from "../../../pi/read-history.ts";
import type { Needs, Step, Visit } from "../../feature.ts";
import type { BestStep } from "./props.ts";
import type { Spending } from "./spending.ts";

/** Long enough for Pi to paint first, and for a burst of keys to ask only once. */
const QUIET_MS = 120;

export async function findBestStep(
  { store }: Needs<"store">,
  steps: readonly Step[],
  deedOf: Visit["deedOf"],
  signal: AbortSignal,
): Promise<BestStep | null> {
  await pause(QUIET_MS, undefined, { signal });
  const [best] = offersOf(store.getState(), steps);
  return best ? { ...best.saving, cuts: best.step.cuts, take: deedOf(best.step) } : null;
}

/** The session is read again only once it has grown. */
export function createSpendingReader(
  session: Needs<"store" | "books">,
): (ctx: ExtensionContext, signal: AbortSignal) => Spending | Promise<Spending> {
  let last: { leaf: string | null; spending: Spending } | undefined;
  const read = async (ctx: ExtensionContext, signal: AbortSignal): Promise<Spending> => {
    await pause(QUIET_MS, undefined, { signal });
    const { readSpending } = await import("./spending.ts");
    const leaf = ctx.sessionManager.getLeafId();
    last = { leaf, spending: await readSpending(session, ctx, signal) };
    return last.spending;
  };
  return (ctx, signal) => (last && onlyNotesSince(ctx.sessionManager, last.leaf) ? last.spending : read(ctx, signal));
}

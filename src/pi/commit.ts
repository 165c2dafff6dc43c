import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Change, ENTRY, type Move, ownEntry } from "../policy/entries.ts";
import { unrecorded } from "../policy/memory/queries.ts";
import { type Plan, policyAfter } from "../policy/plan.ts";
import { decisionOf, type Policy } from "../policy/resolve.ts";
import { allOrNothing } from "./all-or-nothing.ts";
import { emitChanged } from "./masking/events.ts";
import { mirrorFocus } from "./masking/mirror.ts";
import type { Reconciler } from "./reconciler.ts";
import type { Alignment, Writer } from "./writer.ts";

export interface CommitOptions {
  /** What the history shows as the cause. */
  readonly command: string;
  /** Roll back and refuse unless Pi applies all of it. Otherwise the choice stands and the receipt names the rest. */
  readonly allOrNothing?: boolean;
  /** Also puts the pins that are on disk now in force, so that what they move is reported and announced. */
  readonly rereadPins?: boolean;
}

export interface Receipt extends Pick<Change, "moved" | "added" | "removed"> {
  readonly refused: readonly string[];
}

/** One `setActiveTools`, a read-back, the entries, the events and one repaint, however many toolsets move. */
export function commit(
  pi: ExtensionAPI,
  reconciler: Reconciler,
  writer: Writer,
  plan: Plan,
  options: CommitOptions,
): Receipt {
  const before = reconciler.policy();
  if (options.rereadPins) reconciler.reader.rereadPins();
  const after = policyAfter(reconciler.policy(), plan.entries);
  const write = (): Alignment => writer.align(after, after.ledger.focus ? "all" : plan.repair);
  const alignment = options.allOrNothing ? allOrNothing(writer, write) : write();
  writer.dispatch({ type: "wrote", policy: after, removed: alignment.removed, byUser: true });

  const moves = movesBetween(before, after);
  const moved = moves.filter(({ id }) => after.catalog.toolsets.has(id));
  const shown = (names: readonly string[]): string[] => names.filter((name) => after.catalog.tools.has(name));
  const [added, removed] = [shown(alignment.added), shown(alignment.removed)];
  if (plan.entries.length + added.length + removed.length > 0) {
    const change: Change = {
      command: options.command,
      entries: plan.entries.length,
      moved,
      added,
      removed,
      dormant: unrecorded(writer.memory, after, new Set(writer.active())).dormant,
    };
    for (const { customType, data } of [...plan.entries, ownEntry(ENTRY.change, change)])
      pi.appendEntry(customType, data);
  }

  mirrorFocus(after.ledger.focus);
  for (const { id, from, to } of moves) {
    const toolset = after.catalog.known.get(id);
    // To the protocol, on demand is on.
    if (toolset && (from === "off" || to === "off")) emitChanged(pi.events, toolset, to !== "off");
  }
  // A listener may have toggled something from inside the event.
  reconciler.reconcile();
  return { moved, added, removed, refused: alignment.refused };
}

function movesBetween(before: Policy, after: Policy): Move[] {
  return [...after.catalog.known.values()].flatMap((toolset) => {
    const [from, to] = [decisionOf(before, toolset).chosen, decisionOf(after, toolset).chosen];
    return from === to ? [] : { id: toolset.id, from, to };
  });
}

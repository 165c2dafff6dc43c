import { isWaiting } from "../policy/concealed.ts";
import { type Change, ENTRY, type Move, ownEntry } from "../policy/entries.ts";
import { builtInField, unrecordedDormant } from "../policy/memory/queries.ts";
import { type Plan, policyAfter } from "../policy/plan.ts";
import { echoEntries } from "../policy/plans/echoes.ts";
import { decisionOf, type Policy } from "../policy/resolve.ts";
import { ANCHOR_TOOL } from "../policy/tool.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { sameItems } from "../util/lists.ts";
import { messageOf, Refusal } from "../util/refusal.ts";
import { listed } from "../util/text.ts";
import { emitChanged } from "./masking/events.ts";
import { mirrorFocus } from "./masking/mirror.ts";
import type { Reconciler } from "./reconciler.ts";
import type { Runtime } from "./runtime.ts";
import type { Alignment, Writer } from "./writer.ts";

export interface CommitOptions {
  /** What the history shows as the cause. */
  readonly command: string;
  /** Roll back and refuse unless Pi applies all of it. Otherwise the choice stands and the receipt names the rest. */
  readonly allOrNothing?: boolean;
  /** Also puts the pins that are on disk now in force, so that what they move is reported and announced. */
  readonly rereadPins?: boolean;
  readonly undoes?: true;
  readonly blanket?: Change["blanket"];
  /** For entries that change no tool: those that take them back. */
  readonly inverse?: Change["inverse"];
}

export interface Receipt extends Pick<Change, "moved" | "added" | "removed"> {
  readonly refused: readonly string[];
  /** What features did in turn. */
  readonly notes: readonly string[];
  readonly before: Snapshot;
  readonly after: Snapshot;
}

/** One `setActiveTools`, a read-back, the entries, the events and one repaint, however many toolsets move. */
export function commit(
  { pi, writer, store, commitHooks }: Runtime,
  reconciler: Reconciler,
  plan: Plan,
  options: CommitOptions,
): Receipt {
  const [before, earlier] = [reconciler.policy(), store.getState()];
  if (options.rereadPins) reconciler.reader.rereadPins();
  const after = policyAfter(options.rereadPins ? reconciler.policy() : before, plan.entries);
  const wasActive = after.raised.length + before.raised.length > 0 ? new Set(writer.active()) : undefined;
  reconciler.raise(after, plan.insists || plan.repair === "all");
  const isActive = wasActive && new Set(writer.active());
  const write = (): Alignment => writer.align(after, after.ledger.focus ? "all" : plan.repair);
  const alignment = options.allOrNothing ? allOrNothing(writer, write) : write();
  writer.dispatch({ type: "wrote", policy: after, removed: alignment.removed, byUser: true });

  const moves = movesBetween(before, after);
  const moved = moves.filter(({ id }) => after.catalog.toolsets.has(id));
  const shown = (names: readonly string[]): string[] => names.filter((name) => after.catalog.tools.has(name));
  const [woken, slept] = isActive ? [isActive.difference(wasActive), wasActive.difference(isActive)] : [[], []];
  const offer = offerChange(before, after, alignment, writer.active());
  const added = shown([...offer.added, ...woken]);
  const removed = shown(offer.removed);
  const entries = [...plan.entries, ...echoEntries(after)];
  if (entries.length + added.length + removed.length > 0) {
    const change: Change = {
      command: options.command,
      ...(options.undoes && { undoes: true }),
      ...(options.blanket && { blanket: options.blanket }),
      inverse: options.inverse,
      entries: entries.length,
      moved,
      added,
      removed,
      ...builtInField(after.catalog, removed),
      dormant: unrecordedDormant(writer.memory, after),
    };
    for (const { customType, data } of [...entries, ownEntry(ENTRY.change, change)]) pi.appendEntry(customType, data);
  }

  mirrorFocus(after.ledger.focus);
  for (const { id, from, to } of moves) {
    const toolset = after.catalog.known.get(id);
    // To the protocol, on demand is on.
    if (toolset && (from === "off" || to === "off")) emitChanged(pi.events, toolset, to !== "off");
  }
  // A listener may have toggled something from inside the event.
  reconciler.reconcile();
  const notes = commitHooks.map((hook) => hook(earlier));
  // A feature may have edited a tool of its own, as `toolbox` does its index.
  reconciler.reconcile();
  return {
    moved,
    added,
    removed: [...removed, ...slept],
    refused: alignment.refused,
    notes,
    before: earlier,
    after: store.getState(),
  };
}

/** What the model gains and loses. A tool that goes on demand or on loan does so without leaving Pi's active set. */
function offerChange(
  before: Policy,
  after: Policy,
  alignment: Alignment,
  active: readonly string[],
): Pick<Change, "added" | "removed"> {
  if (before.onDemand.size === 0 && after.onDemand.size === 0) return alignment;
  const woken = new Set(alignment.added);
  const stayed = active.filter((name) => !woken.has(name));
  return {
    added: active.filter((name) => (woken.has(name) || isWaiting(before, name)) && !isWaiting(after, name)),
    removed: [...alignment.removed, ...stayed.filter((name) => isWaiting(after, name))].filter(
      (name) => !isWaiting(before, name),
    ),
  };
}

function movesBetween(before: Policy, after: Policy): Move[] {
  return [...after.catalog.known.values()].flatMap((toolset) => {
    const [from, to] = [decisionOf(before, toolset).chosen, decisionOf(after, toolset).chosen];
    return from === to ? [] : { id: toolset.id, from, to };
  });
}

/** Runs a write. Unless Pi then has just what was asked for, puts the earlier tools back and throws a refusal. */
function allOrNothing(writer: Writer, write: () => Alignment): Alignment {
  const before = writer.active();
  let cause: string;
  try {
    const alignment = write();
    const asked = new Set([...before, ...alignment.added, ANCHOR_TOOL]);
    const wrong = [...alignment.refused, ...writer.active().filter((name) => !asked.has(name))];
    if (wrong.length === 0) return alignment;
    cause = `Pi did not apply the change as asked (${listed(wrong)}).`;
  } catch (error) {
    cause = `Pi failed to change its tools (${messageOf(error)}).`;
  }
  const outcome = restore(writer, before)
    ? "Nothing was changed."
    : "The earlier tools could not be restored either: run /tbox sync, or /reload.";
  throw new Refusal(`${cause} ${outcome}`);
}

function restore(writer: Writer, before: readonly string[]): boolean {
  const isRestored = (): boolean => sameItems(writer.active(), before);
  // Pi puts a tool that comes back at the end, which reorders the prompt. From an empty set it takes our order.
  for (const names of [before, [], before]) {
    if (isRestored()) break;
    try {
      writer.set(names);
    } catch {
      // Judged by the read-back, like a write that Pi ignored.
    }
  }
  return isRestored();
}

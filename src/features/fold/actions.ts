// What the user can do to single results, and to all at once. Each says its price, and `/tbox undo` takes it back.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Result } from "../../history/results.ts";
import type { Needs } from "../../pi/session.ts";
import { ENTRY, type Entry, ownEntry } from "../../policy/entries.ts";
import { describeRebill } from "../../store/cache.ts";
import { isSwitchedOn } from "../../store/switches.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, plural } from "../../util/text.ts";
import { findCandidates, NOTHING_RECENT } from "./candidates.ts";
import { type Folder, obstacleOf } from "./folder.ts";
import { noteFor, titleOf } from "./notes.ts";

/** Each gives the reply, or throws a refusal. `id` is a result's entry. */
export interface FoldActions {
  readonly foldAll: (ctx: ExtensionContext) => string;
  readonly foldResult: (id: string, ctx: ExtensionContext) => string;
  readonly keepResult: (id: string, ctx: ExtensionContext) => string;
}

export function foldActions(session: Needs<"store" | "commit" | "books">, folder: Folder): FoldActions {
  const requireFolding = (): void => {
    const snapshot = session.store.getState();
    if (!isSwitchedOn(snapshot, "fold")) throw new Refusal("Folding is off. Run /tbox fold on first.");
    const obstacle = obstacleOf(snapshot);
    if (obstacle) throw new Refusal(`Nothing can be folded: ${obstacle}.`);
  };

  const find = (id: string, ctx: ExtensionContext): Result => {
    const { results, firstKept } = session.books(ctx).books.timeline;
    const result = results.byId.get(id);
    if (!result) throw new Refusal("That is no tool result of this branch.");
    if (result.index < firstKept)
      throw new Refusal("That result is from before the last compaction, so no request carries it.");
    return result;
  };

  const commit = (
    ctx: ExtensionContext,
    command: string,
    deed: string,
    entry: Entry,
    results: readonly Result[],
  ): string => {
    const before = folder.moment(ctx).conversation.spared;
    const { after } = session.commit({ entries: [entry] }, { command, inverse: entriesRestoring(results) });
    const next = after.nextRequest();
    const saved = folder.moment(ctx).conversation.spared - before;
    const size = saved === 0 ? "" : ` (${saved > 0 ? "−" : "+"}${grouped(Math.abs(saved))} tokens a request)`;
    return [`${deed}${size}. /tbox undo takes that back.`, describeRebill(after, next, saved)]
      .filter(Boolean)
      .join("\n");
  };

  return {
    foldAll(ctx) {
      requireFolding();
      const moment = folder.moment(ctx);
      const candidates = findCandidates(moment, folder.terms, NOTHING_RECENT).reverse();
      const results = candidates.map(({ place }) => moment.conversation.lines[place]?.item as Result);
      if (results.length === 0) return "There is nothing to fold: every result is folded, short or kept whole.";
      return commit(
        ctx,
        "/tbox fold now",
        `Folded ${plural(results.length, "result")}`,
        folder.batchEntry(results, "user", ctx),
        results,
      );
    },
    foldResult(id, ctx) {
      requireFolding();
      const result = find(id, ctx);
      const title = titleOf(result);
      if (result.note !== undefined) return `${title} is folded already.`;
      if (result.alteration === "unseen")
        throw new Refusal(`Another extension changes ${title}, so the model could not get it back.`);
      if (result.imageTokens === 0 && noteFor(result).length >= result.chars)
        return `${title} is no longer than its note would be.`;
      return commit(ctx, `the folding of ${title}`, `Folded ${title}`, folder.batchEntry([result], "user", ctx), [
        result,
      ]);
    },
    keepResult(id, ctx) {
      const result = find(id, ctx);
      const title = titleOf(result);
      if (result.isPinned) return `${title} is kept whole already.`;
      const entry = ownEntry(ENTRY.unfold, { results: [id], pinned: true });
      return commit(ctx, `the keeping of ${title}`, `${title} stays whole for good`, entry, [result]);
    },
  };
}

/** The entries that put these results back as they are now. */
function entriesRestoring(results: readonly Result[]): Entry[] {
  const whole = (isPinned: boolean): Entry[] => {
    const ids = results
      .filter((result) => result.note === undefined && (result.isPinned ?? false) === isPinned)
      .map(({ id }) => id);
    return ids.length > 0 ? [ownEntry(ENTRY.unfold, { results: ids, pinned: isPinned })] : [];
  };
  const folds = results.flatMap(({ id, note, chars }) =>
    note === undefined ? [] : { id, note, chars: chars - note.length },
  );
  return [
    ...whole(false),
    ...whole(true),
    ...(folds.length > 0 ? [ownEntry(ENTRY.fold, { results: folds, cause: "user" })] : []),
  ];
}

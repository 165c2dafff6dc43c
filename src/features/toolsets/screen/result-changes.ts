// What a visit does to single results is on the branch and not in the snapshot, so two snapshots cannot tell it.
import type { Result } from "../../../history/results.ts";
import type { OpenBooks } from "../../../pi/books.ts";
import { fateOf } from "../../../store/results.ts";
import type { Snapshot } from "../../../store/snapshot.ts";
import { plural } from "../../../util/text.ts";

export interface ResultChanges {
  readonly deeds: readonly string[];
  readonly savedTokens: number;
}

/** Notes how the results stand, and gives the function that says what has changed since. */
export function watchResults(snapshot: Snapshot, open: () => OpenBooks): () => ResultChanges {
  const fateNow = (result: Result): string => fateOf(result, undefined, true) ?? "whole";
  const fates = new Map(open().books.timeline.results.all.map((result) => [result, fateNow(result)]));
  const spared = snapshot.nextRequest().sparedTokens;
  return () => {
    const changed = [...fates].flatMap(([result, was]) => (fateNow(result) === was ? [] : fateNow(result)));
    const { folded = [], kept = [], whole = [] } = Object.groupBy(changed, (fate) => fate);
    const deeds = Object.entries({ folded, "kept whole": kept, "brought back": whole })
      .filter(([, results]) => results.length > 0)
      .map(([deed, results]) => `${plural(results.length, "result")} ${deed}`);
    return { deeds, savedTokens: deeds.length > 0 ? snapshot.nextRequest().sparedTokens - spared : 0 };
  };
}

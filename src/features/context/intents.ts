// All that the Context tab reads and does.

import type { Deed } from "../../bridge/view.ts";
import { offersOf } from "../../commands/offers.ts";
import type { ResultActions } from "../../store/results.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Needs, Registry, Visit } from "../feature.ts";
import { resultsIn, type SentResult } from "./parts.ts";
import { type ContextReport, lastRequestOf, reportContext } from "./report.ts";

export interface ContextReading {
  readonly report: ContextReport;
  readonly sent: readonly SentResult[];
  /** What takes each of the report's steps. */
  readonly steps: readonly Deed[];
}

export interface ContextIntents {
  readonly read: (snapshot: Snapshot) => ContextReading;
  readonly results?: ResultActions;
}

export function contextIntents(session: Needs<"books">, registry: Registry, { ctx, deedOf }: Visit): ContextIntents {
  return {
    results: registry().actions.onResults?.(ctx),
    read(snapshot) {
      const offers = offersOf(snapshot, registry().steps);
      const open = session.books(ctx);
      return {
        report: reportContext(snapshot, ctx, open, offers),
        sent: resultsIn(lastRequestOf(snapshot, open.books.account(open.model))),
        steps: offers.map(({ step }) => deedOf(step)),
      };
    },
  };
}

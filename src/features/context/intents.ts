// All that the Context tab reads and does.
import type { Deed } from "../../bridge/view.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Needs, Registry, Visit } from "../feature.ts";
import { type ContextReport, offersOf, reportContext } from "./report.ts";

export interface ContextReading {
  readonly report: ContextReport;
  /** What takes each of the report's steps. */
  readonly steps: readonly Deed[];
}

export interface ContextIntents {
  readonly read: (snapshot: Snapshot) => ContextReading;
}

export function contextIntents(session: Needs<"books">, registry: Registry, { ctx, deedOf }: Visit): ContextIntents {
  return {
    read(snapshot) {
      const offers = offersOf(snapshot, registry().steps);
      return {
        report: reportContext(snapshot, ctx, session.books(ctx), offers),
        steps: offers.map(({ step }) => deedOf(step)),
      };
    },
  };
}

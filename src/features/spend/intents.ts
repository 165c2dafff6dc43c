// All that the Spend tab reads and does.
import type { Deed, InnerView } from "../../bridge/view.ts";
import { Refusal } from "../../util/refusal.ts";
import type { RecordPlace, Registry, Visit } from "../feature.ts";
import { Explorer } from "./explorer.ts";
import type { Query } from "./query.ts";
import { actionFor, type RemedyUses, undoActionFor } from "./remedies.ts";
import { type SourceUses, sourceOf } from "./source.ts";
import type { WhatIf } from "./what-if.ts";

export interface SpendIntents {
  readonly explorer: Explorer;
  /** Throws a refusal if no key can take that step. */
  readonly deedFor: (whatIf: WhatIf) => Deed;
  readonly undoFor: (whatIf: WhatIf) => Deed;
  readonly recordsView: (place: RecordPlace) => Promise<InnerView>;
}

export function spendIntents(
  session: SourceUses & RemedyUses,
  registry: Registry,
  { ctx, deedOf }: Visit,
  query: Query,
): SpendIntents {
  return {
    explorer: new Explorer(sourceOf(session, ctx), query),
    deedFor: (whatIf) => deedOf(actionFor(whatIf, session, registry)),
    undoFor: (whatIf) => deedOf(undoActionFor(whatIf, registry)),
    async recordsView(place) {
      const { recordsView } = registry().actions;
      if (!recordsView) throw new Refusal("Blackbox is not installed.");
      return recordsView(ctx, place);
    },
  };
}

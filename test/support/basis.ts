import type { Basis } from "../../src/archive/basis.ts";
import { foldingEdit } from "../../src/features/fold/edit.ts";
import { termsOf } from "../../src/features/fold/settings.ts";
import { CLAUDE } from "./model/claude.ts";

/** Pi's defaults, with one model. */
export function basisOf(model = CLAUDE): Basis {
  return {
    findModel: (_provider, id) => (id === model.id ? model : undefined),
    compaction: ({ contextWindow }) =>
      contextWindow > 0 ? { limit: contextWindow - 16_384, keptTokens: 20_000 } : undefined,
    edit: foldingEdit(termsOf({ global: {}, project: {} })),
    uncapped: () => undefined,
    terms: "",
  };
}

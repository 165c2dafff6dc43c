import { join } from "node:path";
import { readHistory } from "../../src/archive/history.ts";
import { foldingEdit } from "../../src/features/fold/edit.ts";
import { termsOf } from "../../src/features/fold/settings.ts";
import { CLAUDE } from "./model/claude.ts";
import { scratchFolder } from "./scratch.ts";

/** Pi's defaults, with one model. */
export function basisOf(model = CLAUDE, more = {}) {
  return {
    findModel: (_provider, id) => (id === model.id ? model : undefined),
    compaction: ({ contextWindow }) =>
      contextWindow > 0 ? { limit: contextWindow - 16_384, keptTokens: 20_000 } : undefined,
    edit: foldingEdit(termsOf({ global: {}, project: {} })),
    uncapped: () => undefined,
    terms: "",
    ...more,
  };
}

/** The statements of the sessions in a folder. */
export function historyIn(folder, { project, most, since, ...reading } = {}) {
  return readHistory(
    { folders: { paths: [folder], project }, most, since },
    { basis: basisOf(), indexPath: join(scratchFolder(), "index"), signal: new AbortController().signal, ...reading },
  );
}

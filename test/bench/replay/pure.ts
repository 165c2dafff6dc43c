// The product's own replay, which needs no Pi, over the session file of a bare run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "../../../src/archive/audit.ts";
import { readSessionFile } from "../../../src/archive/session-file.ts";
import { Account } from "../../../src/cost/account.ts";
import { Replay } from "../../../src/cost/replay.ts";
import { foldingEdit } from "../../../src/features/fold/edit.ts";
import { termsOf } from "../../../src/features/fold/settings.ts";
import { Timeline } from "../../../src/history/timeline.ts";
import { basisOf } from "../../support/basis.ts";
import { parseJsonLines } from "../../support/journal.ts";

/** The runs' prices make a dollar a million of their units. */
export const UNITS_PER_DOLLAR = 1e6;
const PI_KEEPS_TOKENS = 20_000;

/** What Spend says that folding would have saved. Unlike the replay below, it knows nothing of what the model needed. */
export async function spendSavingOf(bare, folder) {
  const { session } = await readSessionFile(join(folder, "bare", `${bare.session}.jsonl`));
  const { provider, api } = session.entries.find(({ message }) => message?.role === "assistant").message;
  const { pages } = await audit(session, { basis: basisOf({ ...bare.model, provider, api }) });
  return pages.reduce((sum, { fold }) => sum + fold.would.cost, 0) * UNITS_PER_DOLLAR;
}

/** Gives a function from a set-up to its bill and counts. */
export function pureReplayOf(bare, folder) {
  const entries = parseJsonLines(readFileSync(join(folder, "bare", `${bare.session}.jsonl`), "utf8"));
  const timeline = new Timeline().extend(entries);
  const { provider, api } = timeline.turns[0].answer;
  const model = { ...bare.model, provider, api };
  const edit = foldingEdit(termsOf({ global: {}, project: {} }));
  const compaction = () => ({ limit: model.contextWindow, keptTokens: PI_KEEPS_TOKENS });
  const account = new Account(timeline, { findModel: () => model, compaction, edit }).catchUp(model);
  const needs = ({ content }) =>
    content.flatMap(({ id }) => bare.quotes[id] ?? []).map((ids) => ids.map((id) => timeline.results.byId.get(id)));
  return ({ folds, cap }) => {
    const replay = new Replay(account, { edit: folds ? edit : undefined, cap, needs });
    return { bill: replay.bill.dollars * UNITS_PER_DOLLAR, ...replay.counts };
  };
}

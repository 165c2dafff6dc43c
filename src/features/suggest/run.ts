import { createStore } from "zustand/vanilla";
import { projectFolders } from "../../archive/folders.ts";
import { readHistory } from "../../archive/history.ts";
import { NO_PROGRESS, type Progress } from "../../archive/progress.ts";
import { replyWithEffect } from "../../commands/effect.ts";
import { describeMoves } from "../../commands/receipt.ts";
import { readingFor, withProgressStatus } from "../../pi/archive-reading.ts";
import type { Receipt } from "../../pi/commit.ts";
import { LIMITS } from "../../policy/limits.ts";
import { labelled } from "../../util/text.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs } from "../feature.ts";
import { advise } from "./advice.ts";
import { planCuts, type Ticked } from "./cuts.ts";
import { type Usage, usageIn } from "./usage.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers" | "sessionDir" | "books">;

const readingView = lazyView(() => import("../../../components/suggest/reading.tsx"), "Reading");
const suggestView = lazyView(() => import("../../../components/suggest/suggest.tsx"), "Suggest");

const STATUS_KEY = "tbox-suggest";

export async function runSuggest(session: Uses, invocation: Invocation): Promise<void> {
  const { ctx, reply, line } = invocation;
  await session.awaitServers(ctx);
  const usage = await readWithProgress(session, invocation);
  if (!usage) return reply.say("Cancelled. Nothing was changed.");
  const snapshot = session.refresh();
  if (invocation.has(JSON_FLAG)) return reply.json(advise(snapshot, usage));

  let applied: { receipt: Receipt; ticked: readonly Ticked[] } | undefined;
  const onApply = (ticked: readonly Ticked[]): void => {
    applied = { ticked, receipt: session.commit(planCuts(session.refresh(), usage, ticked), { command: line }) };
  };
  await reply.open(suggestView, { usage, onApply });
  if (!applied) return;
  const tools = applied.ticked.filter(({ kind }) => kind === "tool").map(({ id }) => id);
  return replyWithEffect(invocation, applied.receipt, [
    describeMoves(applied.receipt.moved),
    labelled("Single tools turned off", tools),
    "This lasts for this session. To keep it for the project, run /tbox defaults save.",
  ]);
}

/** Undefined if the user cancels. */
async function readWithProgress(session: Uses, { ctx, reply }: Invocation): Promise<Usage | undefined> {
  const progress = createStore<Progress>(() => NO_PROGRESS);
  const cancel = new AbortController();
  const query = { folders: projectFolders(ctx, session.sessionDir()), most: { files: LIMITS.suggestSessions } };
  const read = async (onProgress: (next: Progress) => void): Promise<Usage> =>
    usageIn(await readHistory(query, readingFor(session, ctx, cancel.signal, onProgress)));
  if (ctx.mode !== "tui") return withProgressStatus(ctx, STATUS_KEY, read);

  const reading = read(progress.setState).catch((error) => (cancel.signal.aborted ? undefined : Promise.reject(error)));
  try {
    await reply.open(readingView, { progress, finished: Promise.allSettled([reading]) });
  } finally {
    cancel.abort();
  }
  return reading;
}

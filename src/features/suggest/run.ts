import { createStore } from "zustand/vanilla";
import { replyWithEffect } from "../../commands/effect.ts";
import { describeMoves } from "../../commands/receipt.ts";
import type { Receipt } from "../../pi/commit.ts";
import { labelled } from "../../util/text.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs } from "../feature.ts";
import { advise } from "./advice.ts";
import { planCuts, type Ticked } from "./cuts.ts";
import { readUsage } from "./read-usage.ts";
import { sessionFolder } from "./session-folder.ts";
import { type Progress, shareDone, type Usage } from "./usage.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers" | "sessionDir">;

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
  const progress = createStore<Progress>(() => ({ filesDone: 0, files: 0, bytesDone: 0, bytes: 0 }));
  const percent = (state: Progress): number => Math.floor(shareDone(state) * 100);
  const cancel = new AbortController();
  const reading = readUsage(sessionFolder(ctx, session.sessionDir()), cancel.signal, (next) => {
    const last = progress.getState();
    // Repainting for every chunk would cost more than the reading.
    if (last.files > 0 && percent(next) === percent(last)) return;
    progress.setState(next);
    if (ctx.mode === "rpc") ctx.ui.setStatus(STATUS_KEY, `Reading sessions: ${percent(next)}%`);
  }).catch((error) => (cancel.signal.aborted ? undefined : Promise.reject(error)));

  try {
    if (ctx.mode !== "tui") return await reading;
    await reply.open(readingView, { progress, finished: Promise.allSettled([reading]) });
  } finally {
    cancel.abort();
    if (ctx.mode === "rpc") ctx.ui.setStatus(STATUS_KEY, undefined);
  }
  return reading;
}

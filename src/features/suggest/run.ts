import { projectFolders } from "../../archive/folders.ts";
import { readHistory } from "../../archive/history.ts";
import { replyWithEffect } from "../../commands/effect.ts";
import { readWithProgress } from "../../commands/read-with-progress.ts";
import { describeMoves } from "../../commands/receipt.ts";
import { readingFor } from "../../pi/archive-reading.ts";
import type { Receipt } from "../../pi/commit.ts";
import { LIMITS } from "../../policy/limits.ts";
import { labelled } from "../../util/text.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs } from "../feature.ts";
import { advise } from "./advice.ts";
import { planCuts, type Ticked, tickedSkills } from "./cuts.ts";
import { usageIn } from "./usage.ts";

type Uses = Needs<"store" | "refresh" | "commit" | "awaitServers" | "sessionDir" | "books">;

const suggestView = lazyView(() => import("../../../components/suggest/suggest.tsx"), "Suggest");

export async function runSuggest(session: Uses, invocation: Invocation): Promise<void> {
  const { ctx, reply, line } = invocation;
  await session.awaitServers(ctx);
  const query = { folders: projectFolders(ctx, session.sessionDir()), most: { files: LIMITS.suggestSessions } };
  const history = await readWithProgress(invocation, "suggest", (signal, onProgress) =>
    readHistory(query, readingFor(session, ctx, signal, onProgress)),
  );
  if (!history) return reply.say("Cancelled. Nothing was changed.");
  const usage = usageIn(history);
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
    labelled("Skills turned off", tickedSkills(applied.ticked, "off")),
    labelled("Skills now on demand", tickedSkills(applied.ticked, "auto")),
    "This lasts for this session. To keep it for the project, run /tbox profile save <name> --project --default.",
  ]);
}

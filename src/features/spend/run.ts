// `/tbox spend` where it has no screen.
import { readWithProgress } from "../../commands/read-with-progress.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs } from "../feature.ts";
import { spendJson } from "./json.ts";
import { levelOf } from "./level.ts";
import type { Query } from "./query.ts";
import { filterFor } from "./selection.ts";
import { type SourceUses, sourceOf, titlesOf } from "./source.ts";

const spendView = lazyView(() => import("../../../components/spend/spend-text.tsx"), "SpendText");

/** As many sessions as the text lists. */
const TITLED_SESSIONS = 5;

export async function printSpend(
  session: SourceUses & Needs<"awaitServers" | "refresh">,
  call: Invocation,
  query: Query,
): Promise<void> {
  const { ctx, reply } = call;
  const source = sourceOf(session, ctx);
  const history = await readWithProgress(call, "spend", (signal, onProgress) => source.read(query, signal, onProgress));
  if (!history) return reply.say("Cancelled.");
  const level = await levelOf(history, filterFor(query, history.statements), source, new AbortController().signal);
  await session.awaitServers(ctx);
  const snapshot = session.refresh();
  if (call.has(JSON_FLAG)) return reply.json(spendJson(query, level, snapshot));
  const sessions = (level.listings.get("session") ?? [])
    .slice(0, TITLED_SESSIONS)
    .flatMap(({ titled }) => titled ?? []);
  return reply.print(spendView, { query, level, titles: await titlesOf(sessions, source) });
}

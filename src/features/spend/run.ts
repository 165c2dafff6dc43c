// `/tbox spend` where it has no screen.
import { readWithProgress } from "../../commands/read-with-progress.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs } from "../feature.ts";
import { spendJson } from "./json.ts";
import { levelOf } from "./level.ts";
import type { Query } from "./query.ts";
import { filterFor, select } from "./selection.ts";
import { type SourceUses, sourceOf } from "./source.ts";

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
  const { statements } = history;
  const level = await levelOf(history, filterFor(query, statements), source, new AbortController().signal);
  await session.awaitServers(ctx);
  const snapshot = session.refresh();
  if (call.has(JSON_FLAG)) return reply.json(await spendJson(query, level, select(statements, level.filter), snapshot));
  const sessions = (level.listings.get("session") ?? [])
    .slice(0, TITLED_SESSIONS)
    .flatMap(({ titled }) => titled ?? []);
  const titles = await Promise.all(sessions.map(async (each) => [each, (await source.title(each)) ?? ""] as const));
  return reply.print(spendView, { query, level, titles: new Map(titles) });
}

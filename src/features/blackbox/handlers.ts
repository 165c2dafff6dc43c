import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { installedGrammars } from "../../pi/workarounds/installed-grammars.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, isLongerThan, oneLine, quoted } from "../../util/text.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs, type Registry } from "../feature.ts";
import { exportRecords } from "./export/export.ts";
import type { Selection } from "./export/markdown.ts";
import type { BlackboxRecord } from "./record.ts";
import { buildRecords, readBackwards } from "./records/build.ts";
import type { Batches } from "./records/folds.ts";
import { MARKER } from "./records/marker.ts";
import { latestMatches, reportJson } from "./report.ts";
import { resultIntents } from "./result-intents.ts";

type Uses = Needs<"store" | "refresh" | "appendEntry" | "books">;

const browserView = lazyView(() => import("../../../components/blackbox/browser.tsx"), "Browser");
const recordTextView = lazyView(() => import("../../../components/blackbox/record-text.tsx"), "RecordText");

export async function browse(session: Uses, registry: Registry, call: Invocation, typed: string): Promise<void> {
  if (call.ctx.mode !== "tui") return printText(session, call, typed);
  let query = queryIn(typed);
  await call.ctx.waitForIdle();
  const branch = call.ctx.sessionManager.getBranch();
  const { catalog } = session.refresh();
  const results = resultIntents(session, registry, call);
  const read = (): Iterator<BlackboxRecord[]> => readBackwards(branch, catalog, batchesOf(session, call.ctx));
  for (;;) {
    // Pi's dialogs open in the editor's place, which the browser covers. So it closes, and returns if nothing is saved.
    const chosen: Selection[] = [];
    const onExport = (matches: Selection): number => chosen.push(matches);
    await call.reply.open(
      browserView,
      { read, query, results, grammars: installedGrammars, onExport },
      { fullscreen: true },
    );
    const [selection] = chosen;
    if (!selection || (await exportRecords(call, selection, ""))) return;
    query = selection.query;
  }
}

export async function printText(session: Uses, { ctx, reply, has }: Invocation, typed: string): Promise<void> {
  const query = queryIn(typed);
  const report = latestMatches(await snapshot(session, ctx), query);
  return has(JSON_FLAG) ? reply.json(reportJson(report)) : reply.print(recordTextView, report);
}

export async function exportAll(session: Uses, call: Invocation, path: string): Promise<void> {
  const saved = await exportRecords(call, { records: await snapshot(session, call.ctx), query: "" }, path);
  if (!saved) await call.reply.say("Export cancelled. Nothing was written.");
}

export async function mark(session: Uses, { ctx, reply }: Invocation, text: string): Promise<void> {
  if (text === "") throw new Refusal("A decision needs a note. Usage: /blackbox mark <note>");
  session.appendEntry({ customType: MARKER, data: { text } });
  const hasMessage = ctx.sessionManager.getEntries().some(({ type }) => type === "message");
  const caveat = hasMessage ? "" : " Pi saves a session only once it has a message.";
  await reply.say(`Marked the decision ${quoted(oneLine(text))}.${caveat}`);
}

async function snapshot(session: Uses, ctx: ExtensionCommandContext): Promise<BlackboxRecord[]> {
  await ctx.waitForIdle();
  return buildRecords(ctx.sessionManager.getBranch(), session.refresh().catalog, batchesOf(session, ctx));
}

function batchesOf(session: Uses, ctx: ExtensionCommandContext): Batches {
  return (id) => {
    const { books, model } = session.books(ctx);
    return books.batch(id, model);
  };
}

function queryIn(typed: string): string {
  if (!isLongerThan(typed, LIMITS.queryChars)) return oneLine(typed);
  throw new Refusal(`A search holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
}

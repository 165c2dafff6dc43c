import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { InnerView } from "../../bridge/view.ts";
import { installedGrammars } from "../../pi/workarounds/installed-grammars.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Refusal } from "../../util/refusal.ts";
import { grouped, isLongerThan, localTime, oneLine, quoted } from "../../util/text.ts";
import { type Invocation, JSON_FLAG, lazyView, type Needs, type RecordPlace, type Registry } from "../feature.ts";
import { exportRecords } from "./export/export.ts";
import type { Selection } from "./export/markdown.ts";
import type { BlackboxRecord } from "./record.ts";
import { buildRecords, readBackwards } from "./records/build.ts";
import { MARKER } from "./records/marker.ts";
import { latestMatches, reportJson } from "./report.ts";
import { type ResultIntents, resultIntents } from "./result-intents.ts";
import { openSource, pastSource, type Source, sourceOf } from "./source.ts";

type Uses = Needs<"store" | "refresh" | "appendEntry" | "books" | "sessionDir">;

const browserView = lazyView(() => import("../../../components/blackbox/browser.tsx"), "Browser");
const loadInnerBrowser = lazyView(() => import("../../../components/blackbox/inner-browser.tsx"), "innerBrowser");
const recordTextView = lazyView(() => import("../../../components/blackbox/record-text.tsx"), "RecordText");

interface Browsing {
  readonly title: string;
  readonly read: () => Iterator<BlackboxRecord[]>;
  readonly grammars: typeof installedGrammars;
}

const NO_RESULT_KEYS: ResultIntents = { fateOf: () => undefined };

export async function browse(session: Uses, registry: Registry, call: Invocation, typed: string): Promise<void> {
  if (call.ctx.mode !== "tui") return printText(session, call, typed);
  let query = queryIn(typed);
  const source = await sourceOf(session, call);
  const results = source.isOpen ? resultIntents(session, registry, call) : NO_RESULT_KEYS;
  const props = { ...browsing(session, source), results };
  for (;;) {
    // Pi's dialogs open in the editor's place, which the browser covers. So it closes, and returns if nothing is saved.
    const chosen: Selection[] = [];
    const onExport = (matches: Selection): number => chosen.push(matches);
    await call.reply.open(browserView, { ...props, query, onExport }, { fullscreen: true });
    const [selection] = chosen;
    if (!selection || (await exportRecords(call, source.id, selection, ""))) return;
    query = selection.query;
  }
}

export async function recordsView(
  session: Uses,
  ctx: ExtensionContext,
  { path, entry }: RecordPlace,
): Promise<InnerView> {
  const source = path === undefined ? openSource(session, ctx, entry) : await pastSource(session, ctx, path, entry);
  const innerBrowser = await loadInnerBrowser();
  return innerBrowser({ ...browsing(session, source), results: NO_RESULT_KEYS, query: "", start: entry });
}

export async function printText(session: Uses, call: Invocation, typed: string): Promise<void> {
  const query = queryIn(typed);
  const source = await sourceOf(session, call);
  const report = latestMatches(recordsOf(session, source), query, source.id);
  return call.has(JSON_FLAG)
    ? call.reply.json(reportJson(report))
    : call.reply.print(recordTextView, { ...report, title: titleOf(source) });
}

export async function exportAll(session: Uses, call: Invocation, path: string): Promise<void> {
  const source = await sourceOf(session, call);
  const saved = await exportRecords(call, source.id, { records: recordsOf(session, source), query: "" }, path);
  if (!saved) await call.reply.say("Export cancelled. Nothing was written.");
}

export async function mark(session: Uses, { ctx, reply }: Invocation, text: string): Promise<void> {
  if (text === "") throw new Refusal("A decision needs a note. Usage: /blackbox mark <note>");
  session.appendEntry({ customType: MARKER, data: { text } });
  const hasMessage = ctx.sessionManager.getEntries().some(({ type }) => type === "message");
  const caveat = hasMessage ? "" : " Pi saves a session only once it has a message.";
  await reply.say(`Marked the decision ${quoted(oneLine(text))}.${caveat}`);
}

function browsing(session: Uses, source: Source): Browsing {
  const { catalog } = session.refresh();
  return {
    title: titleOf(source),
    read: () => readBackwards(source.branch, catalog, source.batches),
    grammars: installedGrammars,
  };
}

function recordsOf(session: Uses, { branch, batches }: Source): BlackboxRecord[] {
  return buildRecords(branch, session.refresh().catalog, batches);
}

function titleOf({ isOpen, startedAt, isDamaged }: Source): string {
  return isOpen
    ? "Blackbox"
    : `Blackbox: session of ${localTime(startedAt).slice(0, 16)}${isDamaged ? ", damaged" : ""}`;
}

function queryIn(typed: string): string {
  if (!isLongerThan(typed, LIMITS.queryChars)) return oneLine(typed);
  throw new Refusal(`A search holds at most ${grouped(LIMITS.queryChars)} characters. Shorten it.`);
}

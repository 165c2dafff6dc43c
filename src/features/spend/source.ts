// Where a report gets its sessions: from Pi's files, or for the open one from memory.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { allFolders, projectFolders } from "../../archive/folders.ts";
import { type History, type HistoryQuery, readHistory } from "../../archive/history.ts";
import { auditOpen, storeOpen } from "../../archive/open-session.ts";
import type { Progress } from "../../archive/progress.ts";
import { readSessionFile, readTitle } from "../../archive/session-file.ts";
import type { Statement } from "../../archive/statement.ts";
import { basisFor, isSubscription, readingFor } from "../../pi/archive-reading.ts";
import type { Needs } from "../feature.ts";
import type { Query } from "./query.ts";
import type { Filter } from "./selection.ts";
import { detailOf, type SessionDetail } from "./session-detail.ts";

export interface Source {
  readonly now: () => number;
  readonly read: (query: Query, signal: AbortSignal, onProgress?: (progress: Progress) => void) => Promise<History>;
  readonly detail: (statement: Statement, filter: Filter, signal: AbortSignal) => Promise<SessionDetail>;
  readonly title: (statement: Statement) => Promise<string | undefined>;
  /** Whether the dollars of a model, given as `provider/id`, are only list prices. */
  readonly isSubscription: (model: string) => boolean;
  readonly isOpen: (statement: Statement) => boolean;
}

export type SourceUses = Needs<"store" | "books" | "sessionDir">;

export function sourceOf(session: SourceUses, ctx: ExtensionContext, most?: HistoryQuery["most"]): Source {
  const { sessionManager } = ctx;
  const isOpen: Source["isOpen"] = ({ path }) => path === (sessionManager.getSessionFile() ?? "");
  return {
    now: Date.now,
    async read({ period, scope }, signal, onProgress) {
      const reading = readingFor(session, ctx, signal, onProgress);
      if (scope === "session")
        return { statements: [await auditOpen(sessionManager, reading)], older: 0, subfolders: [] };
      const folders = await (scope === "all" ? allFolders : projectFolders)(ctx, session.sessionDir());
      const also = sessionManager.getSessionFile();
      const history = await readHistory({ folders, also, since: period.since, most }, reading);
      // Under `--no-session` it has no file. What a fork of that kind has copied could not be told from its own.
      const isUnsaved = also === undefined && !sessionManager.getHeader()?.parentSession;
      return isUnsaved
        ? { ...history, statements: [...history.statements, await auditOpen(sessionManager, reading)] }
        : history;
    },
    async detail(statement, filter, signal) {
      const stored = isOpen(statement)
        ? await storeOpen(sessionManager, signal)
        : (await readSessionFile(statement.path, { signal })).session;
      return detailOf(stored, statement, filter, { basis: basisFor(session, ctx), signal });
    },
    title: async ({ path, titleAt }) => (titleAt === undefined ? undefined : readTitle(path, titleAt)),
    isSubscription: (model) => isSubscription(ctx, model),
    isOpen,
  };
}

export async function titlesOf(sessions: readonly Statement[], { title }: Source): Promise<Map<Statement, string>> {
  return new Map(await Promise.all(sessions.map(async (each) => [each, (await title(each)) ?? ""] as const)));
}

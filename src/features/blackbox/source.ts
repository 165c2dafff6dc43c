// The session that Blackbox looks at: the open one, or another, which is only read.
import { resolve } from "node:path";
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { findSession, previousSession } from "../../archive/find-session.ts";
import { allFolders, projectFolders } from "../../archive/folders.ts";
import { readSessionFile } from "../../archive/session-file.ts";
import { Books } from "../../cost/books.ts";
import { basisFor } from "../../pi/archive-reading.ts";
import { Refusal } from "../../util/refusal.ts";
import type { Invocation, Needs } from "../feature.ts";
import { SESSION_FLAG } from "./flags.ts";
import type { Batches } from "./records/folds.ts";

type Uses = Needs<"store" | "books" | "sessionDir">;

export interface Source {
  readonly id: string;
  readonly isOpen: boolean;
  readonly startedAt?: number;
  /** Some of its lines could not be read. */
  readonly isDamaged?: boolean;
  readonly branch: readonly SessionEntry[];
  readonly batches: Batches;
}

export async function sourceOf(session: Uses, { ctx, wordOf }: Invocation): Promise<Source> {
  const word = wordOf(SESSION_FLAG);
  const path =
    word === undefined || word === ctx.sessionManager.getSessionId() ? undefined : await pathOf(session, ctx, word);
  if (path !== undefined) return pastSource(session, ctx, path);
  await ctx.waitForIdle();
  return openSource(session, ctx);
}

async function pathOf(session: Uses, ctx: ExtensionContext, word: string): Promise<string> {
  if (word.toLowerCase() !== "last") return findSession(await allFolders(ctx, session.sessionDir()), word);
  const open = ctx.sessionManager.getSessionFile();
  return previousSession(projectFolders(ctx, session.sessionDir()), open && resolve(open));
}

export function openSource(session: Uses, ctx: ExtensionContext, entry?: string): Source {
  const { sessionManager } = ctx;
  const batches: Batches = (id) => {
    const { books, model } = session.books(ctx);
    return books.batch(id, model);
  };
  const branch = branchWith(entry, (leaf) => sessionManager.getBranch(leaf));
  return { id: sessionManager.getSessionId(), isOpen: true, branch, batches };
}

export async function pastSource(session: Uses, ctx: ExtensionContext, path: string, entry?: string): Promise<Source> {
  const { session: stored, damage } = await readSessionFile(path, { keepsText: true });
  if (damage && stored.entries.length === 0) throw new Refusal(`${path} cannot be opened: ${damage}.`);
  const branch = branchWith(entry, (leaf) => stored.branch(leaf));
  let books: Books | undefined;
  const batches: Batches = (id) => {
    try {
      if (!books) {
        books = new Books(basisFor(session, ctx));
        books.timeline.extend(branch);
      }
      return books.batch(id, undefined);
    } catch {
      // The file has an entry that no Pi writes. Its other records still show.
      return undefined;
    }
  };
  const { id = "", startedAt } = stored.header ?? {};
  return { id, startedAt, isOpen: false, isDamaged: damage !== undefined, branch, batches };
}

/** The newest branch, unless the entry is on another. */
function branchWith(entry: string | undefined, branchTo: (leaf?: string) => SessionEntry[]): SessionEntry[] {
  const newest = branchTo();
  return entry === undefined || newest.some(({ id }) => id === entry) ? newest : branchTo(entry);
}

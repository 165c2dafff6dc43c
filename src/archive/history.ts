// The statements of past sessions. Spend, `suggest` and the first run's notice all get them here.
import { hash } from "node:crypto";
import { resolve } from "node:path";
import type { Header } from "../history/stored-session.ts";
import { LIMITS } from "../policy/limits.ts";
import { sum } from "../util/lists.ts";
import { eachInTurn, pacer } from "../util/pace.ts";
import { Refusal } from "../util/refusal.ts";
import { audit } from "./audit.ts";
import { type Basis, fingerprintOf } from "./basis.ts";
import { type Folders, isOfProject, type SessionFile, sessionFileAt, sessionFiles, subfolders } from "./folders.ts";
import type { Progress } from "./progress.ts";
import { readHeader, readSessionFile } from "./session-file.ts";
import { type Head, keysIn, type Statement } from "./statement.ts";
import { StatementIndex } from "./statement-index.ts";

export interface HistoryQuery {
  readonly folders: Folders;
  /** A session that lies elsewhere and counts too, as the open one may. */
  readonly also?: string;
  /** Files that were last written before this time are passed over. */
  readonly since?: number;
  /** Only the newest files are read, up to so many and so much. Without it, too much is refused. */
  readonly most?: { readonly files?: number; readonly bytes?: number };
}

export interface Reading {
  readonly basis: Basis;
  readonly indexPath: string;
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface History {
  readonly statements: readonly Statement[];
  /** The files that `most` left unread. */
  readonly older: number;
  /** They are not read: a subagent's tool may report its spending to the parent too, and it would count twice. */
  readonly subfolders: readonly string[];
}

interface Source extends SessionFile {
  readonly header: Header | undefined;
  /** It is another project's, and is read only to tell what its forks have copied. */
  readonly isAncestor?: boolean;
}

const GIGABYTE = 2 ** 30;

/** Rejects when the signal aborts. */
export async function readHistory(query: HistoryQuery, reading: Reading): Promise<History> {
  const listed = await sessionFiles(query.folders.paths, reading.signal);
  const index = await StatementIndex.open(reading.indexPath, new Set(listed.map(({ path }) => path)));
  const { sources, older } = await choose(listed, query, index, reading.signal);
  const bytes = sum(sources.map((source) => source.bytes));
  if (!query.most && bytes > LIMITS.historyBytes)
    throw new Refusal(
      `The sessions of that period hold ${(bytes / GIGABYTE).toFixed(1)} GB, over the limit of ${LIMITS.historyBytes / GIGABYTE} GB. ` +
        "Choose a shorter period with --since, or one project with --project.",
    );
  const statements = await stateAll(sources, index, reading);
  return { statements, older, subfolders: await subfolders(query.folders, query.since) };
}

async function choose(
  listed: readonly SessionFile[],
  query: HistoryQuery,
  index: StatementIndex,
  signal: AbortSignal,
): Promise<{ sources: Source[]; older: number }> {
  const { folders, also, since = 0, most } = query;
  const { files: mostFiles = Infinity, bytes: mostBytes = Infinity } = most ?? {};
  const sources = new Map<string, Source>();
  const sourceOf = (file: SessionFile): Source => ({
    ...file,
    header: index.get(file)?.statement ?? readHeader(file.path),
  });
  const unlisted = async (path: string | undefined): Promise<SessionFile | undefined> => {
    const file = path === undefined || sources.has(resolve(path)) ? undefined : await sessionFileAt(resolve(path));
    return file && file.modified >= since && file.bytes > 0 ? file : undefined;
  };

  const recent = listed.filter(({ modified }) => modified >= since);
  let older = 0;
  let bytes = 0;
  const consider = (file: SessionFile): void => {
    if (sources.size >= mostFiles || bytes + file.bytes > mostBytes) {
      older++;
      return;
    }
    const source = sourceOf(file);
    if (!isOfProject(source.header, folders)) return;
    sources.set(source.path, source);
    bytes += source.bytes;
  };
  await eachInTurn(recent, consider, signal);
  const open = await unlisted(also);
  if (open) sources.set(open.path, sourceOf(open));
  const ids = new Set(sources.values().map(({ header }) => header?.id));
  // The loop also visits those that it adds.
  for (const { header } of most ? [] : sources.values()) {
    const file = await unlisted(header?.parent);
    const parent = file && sourceOf(file);
    // A link or a backup may lead to a session that is listed under another path.
    if (!parent || ids.has(parent.header?.id)) continue;
    ids.add(parent.header?.id);
    const isAncestor = !folders.isEveryProject && parent.header?.project !== header?.project;
    sources.set(parent.path, { ...parent, isAncestor });
  }
  return { sources: [...sources.values()].sort(parentsFirst), older };
}

function parentsFirst(a: Source, b: Source): number {
  const rank = ({ header }: Source): number => (header?.parent ? header.startedAt + 1 : 0);
  return rank(a) - rank(b) || (a.path < b.path ? -1 : 1);
}

async function stateAll(
  sources: readonly Source[],
  index: StatementIndex,
  { basis, signal, onProgress }: Reading,
): Promise<Statement[]> {
  const statements: Statement[] = [];
  const counted = new CountedEntries();
  const ids = new Set<string | undefined>();
  const heads = new Map<string, Head>();
  const basisOf = createFingerprinter(basis);
  const pause = pacer(signal);
  const progress = { filesDone: 0, files: sources.length, bytesDone: 0, bytes: sum(sources.map(({ bytes }) => bytes)) };
  const onBytes = (count: number): void => {
    progress.bytesDone += count;
    onProgress?.({ ...progress });
  };

  for (const source of sources) {
    const { path, header } = source;
    // Two sessions that are not related share no entry, whatever their ids.
    const mayHaveCopies = header?.parent !== undefined || ids.has(header?.id);
    if (mayHaveCopies) await counted.takeIn(signal);
    const isCopy = (key: string): boolean => mayHaveCopies && counted.has(key);
    const kept = index.get(source);
    const holds =
      kept?.basis === basisOf(kept?.statement) &&
      keysIn(kept.statement.copied).every(isCopy) &&
      !(mayHaveCopies && keysIn(kept.statement.billed).some(isCopy));
    let statement = holds ? kept.statement : undefined;
    if (statement) onBytes(source.bytes);
    else {
      const { session, damage, titleAt, hasFailed } = await readSessionFile(path, { signal, onBytes });
      const { id = "", project = "", startedAt = 0, parent } = session.header ?? {};
      const audited = await audit(session, { basis, signal, isCopy });
      const fresh = { path, id, project, startedAt, parent, damage, titleAt, ...audited };
      const stored = hasFailed ? fresh : index.add(source, basisOf(fresh), fresh);
      // Most sessions of a project have the same prompt and tools, which can be large.
      statement = { ...stored, heads: stored.heads.map((head) => heads.get(head.id) ?? head) };
      for (const head of statement.heads) heads.set(head.id, head);
    }
    counted.add(statement);
    ids.add(header?.id);
    if (!source.isAncestor) statements.push(statement);
    progress.filesDone++;
    await pause();
  }
  return statements;
}

/** The billed entries of the statements so far. They are only sorted out once a fork asks. */
class CountedEntries {
  readonly #keys = new Set<string>();
  readonly #waiting: Statement[] = [];

  add(statement: Statement): void {
    this.#waiting.push(statement);
  }

  async takeIn(signal: AbortSignal): Promise<void> {
    const addKeys = ({ billed }: Statement): void => {
      for (const key of keysIn(billed)) this.#keys.add(key);
    };
    await eachInTurn(this.#waiting.splice(0), addKeys, signal);
  }

  has(key: string): boolean {
    return this.#keys.has(key);
  }
}

function createFingerprinter(basis: Basis): (statement: Statement | undefined) => string {
  const known = new Map<string, string>();
  return (statement) => {
    const models = [...new Set(statement?.pages.map(({ model }) => model))];
    const fingerprint = known.get(models.join()) ?? hash("md5", fingerprintOf(basis, models), "base64url");
    known.set(models.join(), fingerprint);
    return fingerprint;
  };
}

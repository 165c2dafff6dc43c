// Reads a session file a piece at a time, and never writes to it.
import { closeSync, openSync, readSync } from "node:fs";
import { type Header, headerIn, StoredSession } from "../history/stored-session.ts";
import { LIMITS } from "../policy/limits.ts";
import { isObject, itemsIn, type JsonObject, objectIn, stringIn } from "../util/json.ts";
import { pacer } from "../util/pace.ts";
import { excerpt, grouped } from "../util/text.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = { whole: 256 * 1024, glance: 4 * 1024 };
/** Each chunk is used up before the next is read, of whichever file. New buffers would pile up between collections. */
const BUFFER = Buffer.allocUnsafeSlow(CHUNK_BYTES.whole);
/** Only a title may stand before a header. */
const HEADER_WITHIN_BYTES = 64 * 1024;
const TITLE_CHARS = 120;

export interface ReadOptions {
  readonly signal?: AbortSignal;
  readonly onBytes?: (count: number) => void;
  readonly keepsText?: boolean;
}

export interface SessionReading {
  readonly session: StoredSession;
  readonly damage: string | undefined;
  readonly titleAt: number | undefined;
  /** The system would not let it be read, which may pass. */
  readonly hasFailed: boolean;
}

interface Range {
  readonly start?: number;
  readonly end?: number;
  readonly chunkBytes: number;
}

interface FileLine {
  /** Undefined if it is not a JSON object, or is too large. */
  readonly value: JsonObject | undefined;
  readonly number: number;
  readonly at: number;
  /** It is the last and has no newline, so Pi is still writing it or was stopped. */
  readonly isTorn: boolean;
}

export async function readSessionFile(path: string, options: ReadOptions = {}): Promise<SessionReading> {
  const session = new StoredSession(options.keepsText);
  const pause = pacer(options.signal);
  let damage: string | undefined;
  let titleAt: number | undefined;
  try {
    for (const lines of linesOf(path, { chunkBytes: CHUNK_BYTES.whole }, options.onBytes)) {
      for (const { value, number, at, isTorn } of lines) {
        if (value) session.add(value);
        else session.notice("line");
        if (!value && !isTorn) damage ??= `line ${number} is not valid JSON, or is too large`;
        if (value && (titleAt === undefined || value.type === "session_info") && titleIn(value)) titleAt = at;
      }
      if (session.entries.length > LIMITS.sessionEntries)
        return {
          session,
          damage: `only its first ${grouped(LIMITS.sessionEntries)} entries are read`,
          titleAt,
          hasFailed: false,
        };
      await pause();
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    return { session, damage: `it cannot be read (${objectIn(error).code})`, titleAt, hasFailed: true };
  }
  const isEmpty = session.entries.length + session.flaws.size === 0;
  if (!session.header) damage = isEmpty ? "it is empty" : "it does not start with a session header";
  return { session, damage, titleAt, hasFailed: false };
}

export function readHeader(path: string): Header | undefined {
  return glance(path, { end: HEADER_WITHIN_BYTES }, headerIn);
}

/** A session's name, or else the start of its first prompt. */
export function readTitle(path: string, start: number): string | undefined {
  return glance(path, { start }, titleIn);
}

function titleIn(line: JsonObject): string | undefined {
  const { role, content } = objectIn(line.message);
  const text =
    role === "user"
      ? stringIn(objectIn(itemsIn(content)[0]).text ?? content)
      : stringIn(line.type === "session_info" ? line.name : line.title);
  return excerpt(text, TITLE_CHARS) || undefined;
}

/** The first line that gives something. Reading the whole file names any trouble. */
function glance<Found>(
  path: string,
  range: Omit<Range, "chunkBytes">,
  find: (line: JsonObject) => Found | undefined,
): Found | undefined {
  try {
    for (const lines of linesOf(path, { ...range, chunkBytes: CHUNK_BYTES.glance }))
      for (const { value } of lines) {
        const found = value && find(value);
        if (found) return found;
      }
    return undefined;
  } catch {
    return undefined;
  }
}

/**
 * The lines that each chunk completes. The reads are synchronous, like Pi's own in these folders, as waiting for the
 * thread pool would take longer than they do.
 */
function* linesOf(path: string, range: Range, onBytes?: (count: number) => void): Generator<FileLine[]> {
  const { start = 0, end = Infinity, chunkBytes } = range;
  /** Of a line that is longer than a chunk. */
  let pieces: Buffer[] = [];
  let lineStart = start;
  let number = 0;
  const endLine = (lines: FileLine[], last: Buffer, lineEnd: number, isTorn: boolean): void => {
    const text =
      lineEnd - lineStart > LIMITS.sessionLineBytes
        ? undefined
        : (pieces.length > 0 ? Buffer.concat([...pieces, last]) : last).toString().trim();
    number++;
    if (text !== "") lines.push({ number, at: lineStart, isTorn, value: text ? parsed(text) : undefined });
    lineStart = lineEnd + 1;
    pieces = [];
  };
  const file = openSync(path, "r");
  try {
    for (let at = start; at < end; ) {
      const chunk = BUFFER.subarray(0, readSync(file, BUFFER, 0, chunkBytes, at));
      const lines: FileLine[] = [];
      let used = 0;
      for (let newline = chunk.indexOf(NEWLINE); newline >= 0; newline = chunk.indexOf(NEWLINE, used)) {
        endLine(lines, chunk.subarray(used, newline), at + newline, false);
        used = newline + 1;
      }
      if (chunk.length === 0) endLine(lines, chunk, at, true);
      // The start of any shorter line is read again with the next chunk.
      else if (used === 0) {
        used = chunk.length;
        if (at + used - lineStart <= LIMITS.sessionLineBytes) pieces.push(Buffer.from(chunk));
      }
      at += used;
      yield lines;
      if (used === 0) return;
      onBytes?.(used);
    }
  } finally {
    closeSync(file);
  }
}

function parsed(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

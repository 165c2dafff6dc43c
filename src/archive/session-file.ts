// Reads a session file a piece at a time, and never writes to it.
import { open } from "node:fs/promises";
import { type Header, headerIn, StoredSession } from "../history/stored-session.ts";
import { LIMITS } from "../policy/limits.ts";
import { isObject, itemsIn, type JsonObject, objectIn, stringIn } from "../util/json.ts";
import { excerpt, grouped } from "../util/text.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = { whole: 256 * 1024, glance: 4 * 1024 };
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
  let damage: string | undefined;
  let titleAt: number | undefined;
  try {
    for await (const lines of linesOf(path, { chunkBytes: CHUNK_BYTES.whole }, options)) {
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
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    return { session, damage: `it cannot be read (${objectIn(error).code})`, titleAt, hasFailed: true };
  }
  const isEmpty = session.entries.length + session.flaws.size === 0;
  if (!session.header) damage = isEmpty ? "it is empty" : "it does not start with a session header";
  return { session, damage, titleAt, hasFailed: false };
}

export async function readHeader(path: string): Promise<Header | undefined> {
  return glance(path, { end: HEADER_WITHIN_BYTES }, headerIn);
}

/** A session's name, or else the start of its first prompt. */
export async function readTitle(path: string, start: number): Promise<string | undefined> {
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
async function glance<Found>(
  path: string,
  range: Omit<Range, "chunkBytes">,
  find: (line: JsonObject) => Found | undefined,
): Promise<Found | undefined> {
  try {
    for await (const lines of linesOf(path, { ...range, chunkBytes: CHUNK_BYTES.glance }, {}))
      for (const { value } of lines) {
        const found = value && find(value);
        if (found) return found;
      }
    return undefined;
  } catch {
    return undefined;
  }
}

/** The lines that each chunk completes. A chunk is a turn of the event loop, so Pi stays responsive. */
async function* linesOf(path: string, range: Range, { signal, onBytes }: ReadOptions): AsyncGenerator<FileLine[]> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let number = 0;
  let at = 0;
  const endLine = (last: Buffer, isTorn: boolean): FileLine[] => {
    bytes += last.length;
    const text =
      bytes > LIMITS.sessionLineBytes
        ? undefined
        : (pieces.length > 0 ? Buffer.concat([...pieces, last]) : last).toString().trim();
    const line = { number: ++number, at, isTorn, value: text ? parsed(text) : undefined };
    at += bytes + 1;
    pieces = [];
    bytes = 0;
    return text === "" ? [] : [line];
  };
  for await (const chunk of chunksOf(path, range)) {
    signal?.throwIfAborted();
    const lines: FileLine[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      lines.push(...endLine(chunk.subarray(start, end), false));
      start = end + 1;
    }
    bytes += chunk.length - start;
    if (bytes > LIMITS.sessionLineBytes) pieces = [];
    else pieces.push(Buffer.from(chunk.subarray(start)));
    yield lines;
    onBytes?.(chunk.length);
  }
  yield endLine(Buffer.alloc(0), true);
}

/** Each is overwritten by the next. A stream's new buffer for every chunk would pile up until the next collection. */
async function* chunksOf(path: string, { start = 0, end = Infinity, chunkBytes }: Range): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const buffer = Buffer.allocUnsafeSlow(chunkBytes);
    for (let at = start; at < end; ) {
      const { bytesRead } = await file.read(buffer, 0, chunkBytes, at);
      if (bytesRead === 0) return;
      at += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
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

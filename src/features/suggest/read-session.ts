import { createReadStream } from "node:fs";
import { isObject, type JsonObject } from "../../util/json.ts";
import { LineOutliner } from "./line-outliner.ts";
import { SessionTally } from "./session-tally.ts";

export interface SessionReading {
  /** Missing where the file does not start as a session does. */
  readonly tally?: SessionTally;
  /** What is wrong with the file. */
  readonly damage?: string;
}

export interface ReadOptions {
  readonly signal: AbortSignal;
  readonly isOurs: (header: JsonObject) => boolean;
  readonly onBytes: (count: number) => void;
}

/** Streams one session file. Undefined for another project's, of which only the start is read. */
export async function readSession(path: string, options: ReadOptions): Promise<SessionReading | undefined> {
  let tally: SessionTally | undefined;
  let damage: string | undefined;
  let number = 0;
  try {
    for await (const { lines, ended } of outlinesOf(path, options)) {
      for (const line of lines) {
        number++;
        if (line.trim() === "") continue;
        const entry = parsed(line);
        if (!tally) {
          if (entry?.type !== "session") return { damage: "it does not start with a session header" };
          if (!options.isOurs(entry)) return undefined;
          tally = new SessionTally(entry);
        } else if (entry) tally.add(entry);
        // A last line with no newline is one that Pi is still writing, or was stopped in.
        else if (ended) damage ??= `line ${number} is not valid JSON, or is too large`;
      }
    }
  } catch (error) {
    options.signal.throwIfAborted();
    return { tally, damage: `it cannot be read (${(error as NodeJS.ErrnoException).code})` };
  }
  return tally ? { tally, damage } : { damage: "it is empty" };
}

async function* outlinesOf(
  path: string,
  { signal, onBytes }: ReadOptions,
): AsyncGenerator<{ lines: string[]; ended: boolean }> {
  const outliner = new LineOutliner();
  // Each chunk is a turn of the event loop, so Pi stays responsive.
  for await (const chunk of createReadStream(path, { signal })) {
    yield { lines: outliner.push(chunk), ended: true };
    onBytes(chunk.length);
  }
  yield { lines: [outliner.flush()], ended: false };
}

function parsed(line: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

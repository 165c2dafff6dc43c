// Keeps the statement of each file, so that a later report reads only what has changed. Losing it only costs time.
// A new statement is appended as a line with a checksum, and the last line for a file counts.

import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { eachInTurn } from "../util/pace.ts";
import type { SessionFile } from "./folders.ts";
import type { Statement } from "./statement.ts";

/** The name of a bundle's file changes with its code, so no build takes another's statements for its own. */
const BUILD = import.meta.url;
const CHECKSUM_CHARS = 8;

interface Kept extends Omit<SessionFile, "path"> {
  /** Of the models and the settings that it was made under. */
  readonly basis: string;
  readonly statement: Statement;
}

export class StatementIndex {
  readonly #path: string;
  readonly #kept = new Map<string, Kept>();
  #hasFolder = false;

  private constructor(path: string) {
    this.#path = path;
  }

  /** What is known of a deleted session goes with it. `listed` are files that are known to be there. */
  static async open(path: string, listed: ReadonlySet<string>): Promise<StatementIndex> {
    const index = new StatementIndex(path);
    const lines = (await readFile(path, "utf8").catch(() => "")).split("\n");
    // A line that is damaged or another build's may be of a deleted session too.
    let hasStrays = lines.pop() !== "";
    await eachInTurn(lines, (line) => {
      const json = line.slice(CHECKSUM_CHARS);
      const kept: Kept | undefined = line.startsWith(checksumOf(json)) ? JSON.parse(json) : undefined;
      if (kept && (listed.has(kept.statement.path) || existsSync(kept.statement.path)))
        index.#kept.set(kept.statement.path, kept);
      else hasStrays = true;
    });
    if (hasStrays || lines.length >= 2 * index.#kept.size) await index.#writeAnew();
    return index;
  }

  /** Undefined if the file has changed since. */
  get({ path, bytes, modified }: SessionFile): Kept | undefined {
    const kept = this.#kept.get(path);
    return kept?.bytes === bytes && kept.modified === modified ? kept : undefined;
  }

  /** Gives the statement as a later report would read it, which also takes less memory. */
  add({ bytes, modified }: SessionFile, basis: string, statement: Statement): Statement {
    const json = JSON.stringify({ bytes, modified, basis, statement } satisfies Kept);
    this.#append(json);
    return JSON.parse(json).statement;
  }

  async #writeAnew(): Promise<void> {
    await rm(this.#path, { force: true }).catch(() => {});
    await eachInTurn(this.#kept.values(), (kept) => this.#append(JSON.stringify(kept)));
  }

  #append(json: string): void {
    try {
      if (!this.#hasFolder) mkdirSync(dirname(this.#path), { recursive: true });
      this.#hasFolder = true;
      appendFileSync(this.#path, `${checksumOf(json)}${json}\n`, { encoding: "utf8", mode: 0o600 });
    } catch {
      // On a full or read-only disk, the next report reads the session again.
    }
  }
}

function checksumOf(json: string): string {
  return crc32(json, crc32(BUILD)).toString(16).padStart(CHECKSUM_CHARS, "0");
}

// Keeps the statement of each file, so that a later report reads only what has changed. Losing it only costs time.
// A new statement is appended as a line with a checksum, and the last line for a file counts.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { appendFile, mkdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { eachInTurn } from "../util/pace.ts";
import type { SessionFile } from "./folders.ts";
import type { Statement } from "./statement.ts";

/** The name of a bundle's file changes with its code, so no build takes another's statements for its own. */
const BUILD = import.meta.url;
const CHECKSUM_CHARS = 32;
const LINES_AT_ONCE = 50;

interface Kept extends Omit<SessionFile, "path"> {
  /** Of the models and the settings that it was made under. */
  readonly basis: string;
  readonly statement: Statement;
}

export class StatementIndex {
  readonly #path: string;
  readonly #kept = new Map<string, Kept>();
  readonly #added: Kept[] = [];
  #lines = 0;
  /** It has a line that is damaged or another build's, which may be of a session that has since been deleted. */
  #hasStrays = false;

  private constructor(path: string) {
    this.#path = path;
  }

  static async open(path: string): Promise<StatementIndex> {
    const index = new StatementIndex(path);
    const text = await readFile(path, "utf8").catch(() => "");
    await eachInTurn(text.split("\n").filter(Boolean), (line) => index.#read(line));
    return index;
  }

  /** Undefined if the file has changed since. */
  get({ path, bytes, modified }: SessionFile): Kept | undefined {
    const kept = this.#kept.get(path);
    return kept?.bytes === bytes && kept.modified === modified ? kept : undefined;
  }

  set({ path, bytes, modified }: SessionFile, basis: string, statement: Statement): void {
    const kept = { bytes, modified, basis, statement };
    this.#kept.set(path, kept);
    this.#added.push(kept);
  }

  /** What is known of a deleted session goes with it. `listed` are files that are known to be there. */
  async save(listed: ReadonlySet<string>): Promise<void> {
    const known = this.#kept.size;
    await eachInTurn(this.#kept.keys(), (path) => {
      if (!listed.has(path) && !existsSync(path)) this.#kept.delete(path);
    });
    const isWrittenAnew = this.#hasStrays || this.#kept.size < known || this.#lines + this.#added.length > 2 * known;
    const unwritten = isWrittenAnew ? [...this.#kept.values()] : this.#added;
    try {
      if (isWrittenAnew) await rm(this.#path, { force: true });
      if (unwritten.length > 0) await mkdir(dirname(this.#path), { recursive: true });
      while (unwritten.length > 0) {
        const lines = unwritten.splice(0, LINES_AT_ONCE).map((kept) => JSON.stringify(kept));
        await appendFile(this.#path, lines.map((json) => `${checksumOf(json)}${json}\n`).join(""), { mode: 0o600 });
      }
    } catch {
      // On a full or read-only disk, the next report reads the sessions again.
    }
  }

  #read(line: string): void {
    const json = line.slice(CHECKSUM_CHARS);
    const kept: Kept | undefined = line.startsWith(checksumOf(json)) ? JSON.parse(json) : undefined;
    if (kept) this.#kept.set(kept.statement.path, kept);
    else this.#hasStrays = true;
    this.#lines++;
  }
}

function checksumOf(json: string): string {
  return hash("md5", BUILD + json);
}

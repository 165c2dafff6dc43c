// Keeps the statement of each file, so that a later report reads only what has changed. Losing it only costs time.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { eachInTurn } from "../util/pace.ts";
import type { SessionFile } from "./folders.ts";
import type { Statement } from "./statement.ts";

/** The name of a bundle's file changes with its code, so no build takes another's statements for its own. */
const BUILD = import.meta.url;
const CHECKSUM_CHARS = 32;

interface Kept extends Omit<SessionFile, "path"> {
  /** Of the models and the settings that it was made under. */
  readonly basis: string;
  readonly statement: Statement;
}

export class StatementIndex {
  readonly #path: string;
  readonly #kept = new Map<string, Kept & { readonly line: string }>();
  #isChanged = false;

  private constructor(path: string) {
    this.#path = path;
  }

  static async open(path: string): Promise<StatementIndex> {
    const index = new StatementIndex(path);
    const text = await readFile(path, "utf8").catch(() => "");
    await eachInTurn(text.split("\n"), (line) => {
      const json = line.slice(CHECKSUM_CHARS);
      const kept: Kept | undefined = line === signed(json) ? JSON.parse(json) : undefined;
      if (kept) index.#kept.set(kept.statement.path, { ...kept, line });
    });
    return index;
  }

  /** Undefined if the file has changed since. */
  get({ path, bytes, modified }: SessionFile): Kept | undefined {
    const kept = this.#kept.get(path);
    return kept?.bytes === bytes && kept.modified === modified ? kept : undefined;
  }

  set({ path, bytes, modified }: SessionFile, basis: string, statement: Statement): void {
    const kept = { bytes, modified, basis, statement };
    this.#kept.set(path, { ...kept, line: signed(JSON.stringify(kept)) });
    this.#isChanged = true;
  }

  /** What is known of a deleted session goes with it. `listed` are files that are known to be there. */
  async save(listed: ReadonlySet<string>): Promise<void> {
    await eachInTurn(this.#kept.keys(), (path) => {
      if (!listed.has(path) && !existsSync(path)) this.#isChanged = this.#kept.delete(path);
    });
    if (!this.#isChanged) return;
    const text = this.#kept
      .values()
      .map(({ line }) => `${line}\n`)
      .toArray()
      .join("");
    try {
      const { writeFile } = await import("atomically");
      await mkdir(dirname(this.#path), { recursive: true });
      await writeFile(this.#path, text, { mode: 0o600, fsync: false, timeout: 0 });
    } catch {
      // On a full or read-only disk, the next report reads the sessions again.
    }
  }
}

function signed(json: string): string {
  return hash("md5", BUILD + json) + json;
}

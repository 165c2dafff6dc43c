import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { messageOf, Refusal } from "../../util/refusal.ts";

export interface SessionFolder {
  readonly path: string;
  /** Set where projects may share the folder: only sessions that started here count. */
  readonly cwd?: string;
}

export interface SessionFile {
  readonly path: string;
  readonly bytes: number;
}

/** Where `/resume` looks. Under `--no-session` Pi names no folder, and would create one if asked. */
export function sessionFolder(
  { cwd, sessionManager }: ExtensionContext,
  configured: string | undefined,
): SessionFolder {
  const own = join(getAgentDir(), "sessions", `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const chosen = sessionManager.getSessionDir() || process.env.PI_CODING_AGENT_SESSION_DIR || configured || own;
  const path = resolve(cwd, chosen.replace(/^~(?=$|[/\\])/, homedir));
  return path === resolve(own) ? { path } : { path, cwd };
}

/** Newest first. */
export async function sessionFiles(folder: string, signal: AbortSignal): Promise<SessionFile[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw new Refusal(`The session folder cannot be read: ${messageOf(error)}. Check ${folder} and try again.`);
  });
  const files: (SessionFile & { modified: number })[] = [];
  for (const name of names.filter((name) => name.endsWith(".jsonl"))) {
    signal.throwIfAborted();
    const path = join(folder, name);
    const stats = await stat(path).catch(() => undefined);
    // A pipe would never end. A file that `stat` fails on is kept, for reading to name the cause.
    if (!stats || stats.isFile()) files.push({ path, bytes: stats?.size ?? 0, modified: stats?.mtimeMs ?? Infinity });
  }
  return files.sort((a, b) => b.modified - a.modified);
}

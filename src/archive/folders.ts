// Where Pi keeps sessions.
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Header } from "../history/stored-session.ts";
import { messageOf, Refusal } from "../util/refusal.ts";

export interface SessionFile {
  readonly path: string;
  readonly bytes: number;
  readonly modified: number;
}

export interface Folders {
  readonly paths: readonly string[];
  /** Set where projects may share them: only sessions that started here count. */
  readonly project?: string;
  readonly isEveryProject?: boolean;
}

type Place = Pick<ExtensionContext, "cwd" | "sessionManager">;

const STATS_AT_ONCE = 200;

/** Where `/resume` looks. Under `--no-session` Pi names no folder, and would create one if asked. */
export function projectFolders({ cwd, sessionManager }: Place, configured: string | undefined): Folders {
  const own = join(getAgentDir(), "sessions", `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`);
  const chosen = sessionManager.getSessionDir() || process.env.PI_CODING_AGENT_SESSION_DIR || configured || own;
  const path = resolve(cwd, chosen.replace(/^~(?=$|[/\\])/, homedir));
  return path === resolve(own) ? { paths: [path] } : { paths: [path], project: cwd };
}

/** That folder, and the one that Pi has for each project. */
export async function allFolders(place: Place, configured: string | undefined): Promise<Folders> {
  const root = resolve(getAgentDir(), "sessions");
  const names = (await namesIn(root)).filter((name) => !name.endsWith(".jsonl"));
  return {
    paths: [...new Set([root, ...names.map((name) => join(root, name)), ...projectFolders(place, configured).paths])],
    isEveryProject: true,
  };
}

/** A file with no header may be any project's. */
export function isOfProject(header: Header | undefined, { project }: Folders): boolean {
  return project === undefined || !header?.project || resolve(header.project) === resolve(project);
}

/** Newest first. */
export async function sessionFiles(folders: readonly string[], signal?: AbortSignal): Promise<SessionFile[]> {
  const files: SessionFile[] = [];
  for (const folder of folders) {
    const paths = (await namesIn(folder)).filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name));
    for (let at = 0; at < paths.length; at += STATS_AT_ONCE) {
      signal?.throwIfAborted();
      const found = await Promise.all(paths.slice(at, at + STATS_AT_ONCE).map(sessionFileAt));
      files.push(...found.filter((file) => file !== undefined));
    }
  }
  return files.sort((a, b) => b.modified - a.modified);
}

/** Those within them that have changed since that time. Subagents keep their sessions there, which Pi does not list. */
export async function subfolders({ paths }: Folders, since = 0): Promise<string[]> {
  const found: string[] = [];
  for (const folder of paths)
    for (const name of await namesIn(folder)) {
      const path = join(folder, name);
      const stats =
        name.endsWith(".jsonl") || paths.includes(path) ? undefined : await stat(path).catch(() => undefined);
      if (stats?.isDirectory() && stats.mtimeMs >= since) found.push(path);
    }
  return found;
}

/** A pipe would never end. A file that `stat` fails on is kept, for reading to name the cause. */
export async function sessionFileAt(path: string): Promise<SessionFile | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats && !stats.isFile() ? undefined : { path, bytes: stats?.size ?? 0, modified: stats?.mtimeMs ?? Infinity };
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return [];
    throw new Refusal(`The session folder cannot be read: ${messageOf(error)}. Check ${folder} and try again.`);
  });
}

// The file of a session that the user has named.
import { basename } from "node:path";
import { eachInTurn, pacer } from "../util/pace.ts";
import { Refusal } from "../util/refusal.ts";
import { listed, quoted } from "../util/text.ts";
import { type Folders, isOfProject, type SessionFile, sessionFiles } from "./folders.ts";
import { readHeader } from "./session-file.ts";

/** The one that was written last, other than the `open` one. */
export async function previousSession(folders: Folders, open: string | undefined): Promise<string> {
  const pause = pacer();
  for (const { path } of await sessionFiles(folders.paths)) {
    await pause();
    const header = path === open ? undefined : readHeader(path);
    if (header && isOfProject(header, folders)) return path;
  }
  throw new Refusal("This project has no earlier session. /tbox spend lists those of every project.");
}

/** By its id, or the start of that. */
export async function findSession({ paths }: Folders, typed: string): Promise<string> {
  const word = typed.toLowerCase();
  const files = word === "" ? [] : await sessionFiles(paths);
  const matchesAmong = async (candidates: readonly SessionFile[]): Promise<Map<string, string>> => {
    const matches = new Map<string, string>();
    await eachInTurn(candidates, ({ path }) => {
      const id = readHeader(path)?.id.toLowerCase();
      if (id?.startsWith(word) && !matches.has(id)) matches.set(id, path);
    });
    return matches;
  };
  // Pi puts the id in the file's name, which saves opening them all.
  const byName = await matchesAmong(files.filter(({ path }) => basename(path).toLowerCase().includes(word)));
  const matches = byName.size > 0 ? byName : await matchesAmong(files);
  const path = matches.get(word) ?? (matches.size === 1 ? matches.values().next().value : undefined);
  if (path) return path;
  if (matches.size > 1)
    throw new Refusal(`${quoted(typed)} starts several ids: ${listed([...matches.keys()], 3)}. Give more of it.`);
  throw new Refusal(`No session has the id ${quoted(typed)}. /tbox spend lists them, and --session last needs none.`);
}

import { resolve } from "node:path";
import { LIMITS } from "../../policy/limits.ts";
import type { JsonObject } from "../../util/json.ts";
import { readSession } from "./read-session.ts";
import { type SessionFolder, sessionFiles } from "./session-folder.ts";
import type { Progress, Usage } from "./usage.ts";

/** Adds up a project's newest sessions, one file at a time. Rejects when `signal` aborts. */
export async function readUsage(
  { path: folder, cwd }: SessionFolder,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Usage> {
  const files = await sessionFiles(folder, signal);
  const isOurs = (header: JsonObject): boolean => cwd === undefined || resolve(String(header.cwd)) === resolve(cwd);
  const sent = new Map<string, number>();
  const calls = new Map<string, number>();
  const inherited = new Map<string, number>();
  const damaged: Usage["damaged"][number][] = [];
  let [sessions, filesDone, bytesDone] = [0, 0, 0];

  for (const { path, bytes: size } of files) {
    if (sessions === LIMITS.suggestSessions) break;
    const ahead = files.slice(filesDone, filesDone + LIMITS.suggestSessions - sessions);
    const totals = { files: filesDone + ahead.length, bytes: ahead.reduce((sum, file) => sum + file.bytes, bytesDone) };
    let read = 0;
    const onBytes = (count: number): void => {
      read += count;
      onProgress({ ...totals, filesDone, bytesDone: bytesDone + read });
    };
    const { tally, damage } = (await readSession(path, { signal, isOurs, onBytes })) ?? {};
    filesDone++;
    bytesDone += size;
    if (damage) damaged.push({ path, cause: damage });
    if (!tally) continue;
    // A damaged file cannot show that a tool went unused, but a call in it still shows that one was used.
    for (const [name, count] of tally.calls) calls.set(name, (calls.get(name) ?? 0) + count);
    for (const [name, count] of tally.inheritedCalls) inherited.set(name, Math.max(inherited.get(name) ?? 0, count));
    if (damage || !tally.hasRequest) continue;
    sessions++;
    for (const name of tally.sent) sent.set(name, (sent.get(name) ?? 0) + 1);
  }

  // A fork's copy of a call adds nothing to its parent's, and stands in for it where the parent is gone.
  for (const [name, count] of inherited) calls.set(name, Math.max(calls.get(name) ?? 0, count));
  return { sessions, older: files.length - filesDone, damaged, sent, calls };
}

import { basename } from "node:path";
import type { Advice } from "../../src/features/suggest/advice.ts";
import { listed, plural } from "../../src/util/text.ts";
import { type Line, toned } from "../common/line.ts";

export const TITLE = "What to cut";

export function sessionsRead({ sessions, olderFiles }: Advice): Line {
  return [toned("muted", `${olderFiles > 0 ? "newest " : ""}${plural(sessions, "session")}`)];
}

/** Names the files where there is room for it. */
export function damageWarnings({ damaged, damagedFiles }: Advice, named: boolean): string[] {
  if (damaged === 0) return [];
  const files = damagedFiles.map(({ path, cause }) => `${basename(path)} (${cause})`);
  return [`Skipped ${plural(damaged, "damaged file")}${named ? `: ${listed(files, 3)}` : " (see --json)"}.`];
}

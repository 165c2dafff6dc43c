// What could not be counted, in words.
import { basename } from "node:path";
import type { Statement } from "../../archive/statement.ts";
import type { Flaw } from "../../history/stored-session.ts";
import { sum } from "../../util/lists.ts";
import { grouped, listed } from "../../util/text.ts";

/** `--json` prints this, so its fields are a promise. */
export interface LeftOut {
  readonly kind: Flaw | "file" | "folder";
  readonly count: number;
  readonly text: string;
  readonly files: readonly string[];
}

const UNKNOWN = "unknown:";
const WORDS: Readonly<Record<string, string>> = {
  line: "Lines that do not parse, left out",
  link: "Entries whose parent is missing, counted after the entry before them",
  "no-usage": "Answers that record no usage, counted as nothing",
  "counted-twice": "Answers that report the same tokens as input and as written to the cache, divided as if once",
  undivided: "Branches whose bill could not be divided, counted under Other",
};

export function leftOutOf(statements: readonly Statement[], subfolders: readonly string[]): LeftOut[] {
  const flaws = statements.flatMap(({ path, flaws }) =>
    Object.entries(flaws).map(([kind, count = 0]) => ({ kind: kind as Flaw, count, path })),
  );
  const ofEntries = [...Map.groupBy(flaws, ({ kind }) => kind)].map(([kind, found]): LeftOut => {
    const count = sum(found.map((each) => each.count));
    const files = found.map(({ path }) => path);
    const words = WORDS[kind] ?? `Entries of the unknown kind "${kind.slice(UNKNOWN.length)}", passed over`;
    return { kind, count, files, text: `${words}: ${grouped(count)}, in ${namesOf(files)}` };
  });
  // A bad line is among the flaws already.
  const damaged = statements.filter(({ damage }) => damage && !damage.startsWith("line "));
  const ofFiles = [...Map.groupBy(damaged, ({ damage }) => damage)].map(([damage, found]): LeftOut => {
    const files = found.map(({ path }) => path);
    const text = `Not counted in full, as ${damage}: ${namesOf(files)}`;
    return { kind: "file", count: files.length, files, text };
  });
  const text = `Subfolders, where subagents keep sessions, not read: ${namesOf(subfolders)}. What their tools reported is counted`;
  const ofFolders: LeftOut[] =
    subfolders.length > 0 ? [{ kind: "folder", count: subfolders.length, files: subfolders, text }] : [];
  return [...ofFiles, ...ofFolders, ...ofEntries];
}

function namesOf(paths: readonly string[]): string {
  return listed(
    paths.map((path) => basename(path) || "this session"),
    2,
  );
}

// Turns the model's query into git's arguments. Every flag is ours.
import { Refusal } from "../../util/refusal.ts";
import { quoted } from "../../util/text.ts";
import { DEFAULT_COMMITS, type Query } from "./query.ts";

/** To look inside a submodule, git starts another git there, with settings that we have not seen. */
const SKIP_SUBMODULES = "--ignore-submodules=dirty";
const PLAIN_DIFF = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--submodule=short",
  SKIP_SUBMODULES,
];
/** A configured format can ask for signatures too, so `log` and `show` also name theirs. */
const PLAIN_HISTORY = [...PLAIN_DIFF, "--no-show-signature", "--decorate=short"];

/** Throws a refusal if git would read the query as something else than was asked. */
export function argumentsFor(query: Query): string[] {
  const { command, revision } = query;
  const paths = query.paths?.filter(Boolean) ?? [];
  refuseMisreading(query, paths);
  // Git compares any two files on the disk when `diff` has exactly two paths and one is outside the repository.
  const padded = command === "diff" && paths.length === 2 ? [...paths, ...paths] : paths;
  return [command, ...flagsFor(query), ...(revision ? [revision] : []), "--", ...padded];
}

function flagsFor({ command, revision, staged, summary, count, line = 1 }: Query): string[] {
  const totals = summary ? ["--numstat", "--summary"] : [];
  switch (command) {
    case "status":
      return ["--short", "--branch", "--untracked-files=all", SKIP_SUBMODULES];
    case "diff":
      return [...PLAIN_DIFF, ...totals, ...(staged ? ["--cached"] : [])];
    case "log": {
      // Whoever asks for the commits of a range needs them all.
      const most = count ?? (revision?.includes("..") ? -1 : DEFAULT_COMMITS);
      return [...PLAIN_HISTORY, ...totals, "--format=%h %as %an:%d %s", `--max-count=${most}`];
    }
    case "show":
      // By default a merge shows only its conflicts, and not what it brought in.
      return [...PLAIN_HISTORY, ...totals, "--format=medium", "--date=iso", "--diff-merges=first-parent"];
    case "blame":
      // An empty file has no line 1, so a whole file is asked for with no range.
      return ["--no-textconv", "--date=short", ...(line > 1 || count ? [`-L${line},${count ? `+${count}` : ""}`] : [])];
  }
}

function refuseMisreading({ command, revision = "", staged }: Query, paths: readonly string[]): void {
  if (revision.startsWith("-"))
    throw new Refusal(`The revision ${quoted(revision)} is a flag, and none is passed. Name a commit or a range.`);
  if ([revision, ...paths].some((word) => word.includes("\0")))
    throw new Refusal("A revision or a path holds a null character. Leave that out.");
  if (command === "status" && revision)
    throw new Refusal("status takes no revision. For the files that differ from one, use diff with summary.");
  if (staged && command !== "diff" && command !== "status")
    throw new Refusal(`${command} cannot be limited to what is staged. Use diff, or leave staged out.`);
  if (command === "blame" && paths.length !== 1) throw new Refusal("blame needs exactly one file in paths.");
}

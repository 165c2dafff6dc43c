import { languageOfPath } from "./hints.ts";
import { simpleCommands } from "./shell-words.ts";

/** A line of `rg` or `grep` output. One that is not source, such as a heading or `--`, has no `code`. */
export interface ListingLine {
  readonly prefix: string;
  readonly code?: string;
  readonly language?: string;
}

const BARE = /^\d+(?::(?:\d+:)?|-)/;
const NAMED_MATCH = /^((?:[A-Za-z]:)?[^:]+):\d+:(?:\d+:)?/;
const OPTION_WITH_VALUE = /^(-[ABCefgmtTdM]|--(regexp|file|glob|type|max-count|(after-|before-)?context))$/;

/** The paths that a script's `rg` and `grep` commands search. Undefined if it has none of them. */
export function searchedPaths(script: string): string[] | undefined {
  const searches = simpleCommands(script)
    .map((words) => (words[0] === "git" ? words.slice(1) : words))
    .filter(([program = ""]) => /^(rg|[ef]?grep)$/.test(program));
  return searches.length === 0 ? undefined : searches.flatMap(pathsOf);
}

function pathsOf([, ...args]: readonly string[]): string[] {
  const operands = args.filter((word, at) => {
    const before = args[at - 1] ?? "";
    return !/^(-|\d?[<>])/.test(word) && !OPTION_WITH_VALUE.test(before) && !/^\d?>+$/.test(before);
  });
  const patternIsOption = args.some((word) => /^(-[ef]|--(regexp|file)(=.*)?)$/.test(word));
  const paths = patternIsOption ? operands : operands.slice(1);
  // A search of a pipe or of the whole folder could find any language.
  return paths.length > 0 ? paths : ["."];
}

/** Undefined unless the output has numbered lines. */
export function parseListing(output: string, paths: readonly string[]): ListingLine[] | undefined {
  const lines = output.split("\n");
  const files = matchedFiles(lines);
  const searched = commonLanguage(paths);
  let heading: string | undefined;
  const listing = lines.map((line, at): ListingLine => {
    const split = (length: number, language: string | undefined): ListingLine => ({
      prefix: line.slice(0, length),
      code: line.slice(length),
      language,
    });
    const file = files.find((file) => line.startsWith(file) && /^[:-]\d+[:-]/.test(line.slice(file.length)));
    if (file)
      return split(file.length + 1 + (BARE.exec(line.slice(file.length + 1))?.[0].length ?? 0), languageOfPath(file));
    const bare = BARE.exec(line);
    if (bare) return split(bare[0].length, heading === undefined ? searched : languageOfPath(heading));
    if (line === "") heading = undefined;
    else if (isHeading(line) && BARE.test(lines[at + 1] ?? "")) heading = line;
    return { prefix: line };
  });
  return listing.some(({ code }) => code !== undefined) ? listing : undefined;
}

/** A context line such as `a-1-b.ts-7-x` can only be split once the matches have named the files. */
function matchedFiles(lines: readonly string[]): string[] {
  const named = lines.flatMap((line) =>
    BARE.test(line) && !/^\S+\.\w+:\d+:/.test(line) ? [] : (NAMED_MATCH.exec(line)?.[1] ?? []),
  );
  // Shortest first: `a.ts-7-at 10:30:00` looks like a match in a file of a longer name.
  return [...new Set(named)].sort((a, b) => a.length - b.length);
}

function isHeading(line: string): boolean {
  return languageOfPath(line) !== undefined || /^\S*[./]\S+$/.test(line);
}

function commonLanguage(paths: readonly string[]): string | undefined {
  const languages = new Set(paths.map(languageOfPath));
  if (languages.has("typescript")) languages.delete("javascript");
  return languages.size === 1 ? [...languages][0] : undefined;
}

const TOKEN = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|[^\s;&|()"'\\])+|[;&|()\n]/gs;
const SEPARATOR = /^[;&|()\n]$/;
/** Words that run the rest of the line as a command. */
const WRAPPER =
  /^(sudo|env|time|timeout|nice|nohup|exec|command|xargs|npx|bunx|pnpx|uvx|xvfb-run|cross-env|if|then|else|do|while|[!{])$/;
const RUNS_IN_PROJECT = /^((uv|poetry|pipenv|pdm|hatch|conda) run|(bundle|pnpm|npm|yarn) (exec|dlx))$/;
const OPTION_OR_SETTING = /^(-|\w+=|[\d.]+[smh]?$)/;

/**
 * The commands of a script as unquoted words, each beginning with its program's bare name.
 * A heuristic, and no shell parser: it only has to tell `npm test` from `echo "npm test"`.
 */
export function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of script.replaceAll("\\\n", " ").match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replace(/^(["'])(.*)\1$/s, "$2"));
  }
  return commands.map(unwrapped).filter((words) => words.length > 0);
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

function unwrapped(words: readonly string[]): string[] {
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const program = baseName(word).replace(/\.(exe|cmd|bat)$/, "");
    if (RUNS_IN_PROJECT.test(`${program} ${words[at + 1]}`)) at++;
    else if (!OPTION_OR_SETTING.test(word) && !WRAPPER.test(program)) return [program, ...words.slice(at + 1)];
  }
  return [];
}

import { parseArgs } from "node:util";
import { parseArgsStringToArgv } from "string-argv";
import { LIMITS } from "../policy/limits.ts";
import { Refusal } from "../util/refusal.ts";
import { grouped, isLongerThan, quoted } from "../util/text.ts";
import {
  briefCommands,
  type Command,
  type CommandTable,
  flagUsage,
  type Parameter,
  usageOf,
  wordMeant,
} from "./command.ts";
import { type FlagWords, takeFlagWords } from "./flag-words.ts";
import { isText, type Match, matchWords } from "./match.ts";

type Parsed =
  | { readonly kind: "help"; readonly commands: readonly Command[]; readonly isBrief?: true }
  | (Pick<Match, "command" | "values"> & { readonly kind: "run"; readonly flags: ReadonlySet<string> });

/** Throws a refusal for an unknown flag, a spare word or a missing one. */
export function parseCommand(table: CommandTable, typed: string): Parsed & { readonly flagWords: FlagWords } {
  if (isLongerThan(typed, LIMITS.commandChars)) {
    throw new Refusal(`That command is over the limit of ${grouped(LIMITS.commandChars)} characters. Shorten it.`);
  }
  const { rest, flagWords, lacking } = takeFlagWords(table, typed);
  if (lacking) throw new Refusal(`--${lacking.name} needs a value, as in ${flagUsage(lacking)}.`);
  return { ...parseRest(table, rest), flagWords };
}

function parseRest(table: CommandTable, typed: string): Parsed {
  const { words, flags } = splitArguments(typed);
  if (words[0]?.toLowerCase() === "help" && (words.length === 1 || !table.commands.some(startsWithText))) {
    return helpOn(table, words.slice(1), flags);
  }
  const matches = table.commands.map((command) => matchWords(command, words));
  const furthest = matches.reduce((most, { used }) => Math.max(most, used), 0);
  const closest = matches.filter(({ used }) => used === furthest);
  const match = matches.find(({ command, remaining, used }) =>
    isText(remaining[0])
      ? used === 0 || !withoutOwnFlags(command, typed).text.trimStart().startsWith("-")
      : remaining.length === 0 && used === words.length,
  );
  const [rest] = match?.remaining ?? [];
  // Among other words of free text, `-h` is a word too.
  const hasText = match !== undefined && isText(rest) && words.length > match.used;
  if (hasText ? flagsIn(typed, rest).has("help") : flags.has("help") || flags.has("h"))
    return words.length === 0 ? firstHelp(table) : { kind: "help", commands: closest.map(({ command }) => command) };
  if (!match) throw mismatch(table, words, flags, closest);
  const [known, usage] = [match.command.flags?.map(({ name }) => name) ?? [], usageOf(table.name, match.command)];
  if (isText(rest)) {
    refuseUnknownFlags(flagsIn(typed, rest), known, `${usage}. If it is part of the text, put -- before it.`);
    return withText(match, rest, typed);
  }
  refuseUnknownFlags(flags, known, usage);
  return { kind: "run", command: match.command, values: match.values, flags };
}

export function splitArguments(typed: string): { words: string[]; flags: Set<string> } {
  const args = parseArgsStringToArgv(typed);
  const { tokens } = parseArgs({ args, strict: false, tokens: true });
  const words = tokens.flatMap((token) => (token.kind === "positional" ? token.value : []));
  // The flags that take a value are gone by now, so `--json=x` stays whole and is unknown.
  const flags = tokens.flatMap((token) =>
    token.kind === "option" ? (args[token.index] ?? "").replace(/^--?/, "") : [],
  );
  return { words, flags: new Set(flags.map((flag) => flag.toLowerCase())) };
}

/** Free text keeps its quotes and spacing. Only the row's own flags are taken out of it. */
function withText({ command, values, used }: Match, parameter: Parameter, typed: string): Parsed {
  const [head, literal] = parameter.isProse ? [typed, ""] : splitAtDashes(typed);
  const { text, flags } = withoutOwnFlags(command, head);
  const rest = (text + literal).replace(new RegExp(`^\\s*(?:\\S+\\s*){${used}}`), "");
  return { kind: "run", command, values: new Map([...values, [parameter, [rest.trim()]]]), flags };
}

/** Not by `splitArguments`, as free text may hold a lone quote, or a word such as `-rf`. */
function flagsIn(typed: string, { isProse }: Parameter): Set<string> {
  const [head] = splitAtDashes(isProse ? "" : typed.toLowerCase());
  return new Set(head.match(/(?<=(?:^|\s)--)[a-z]\S+/g));
}

function splitAtDashes(typed: string): [string, string] {
  const at = /(^|\s)--(?=\s+\S)/.exec(typed);
  return at ? [typed.slice(0, at.index), typed.slice(at.index + at[0].length)] : [typed, ""];
}

function withoutOwnFlags(command: Command, typed: string): { text: string; flags: Set<string> } {
  const flags = new Set<string>();
  let text = typed;
  for (const { name } of command.flags ?? []) {
    const without = text.replace(new RegExp(`(^|\\s)--${name}(?=\\s|$)`, "gi"), "");
    if (without !== text) flags.add(name);
    text = without;
  }
  return { text, flags };
}

function startsWithText({ syntax }: Command): boolean {
  return isText(syntax[0]);
}

function helpOn(table: CommandTable, topic: readonly string[], flags: ReadonlySet<string>): Parsed {
  refuseUnknownFlags(flags, ["help", "h"], `/${table.name} help`);
  if (topic.length === 0) return firstHelp(table);
  if (topic.join(" ").toLowerCase() === "all") return { kind: "help", commands: table.commands };
  const commands = table.commands.filter(
    (command) => typeof command.syntax[0] === "string" && matchWords(command, topic).used === topic.length,
  );
  if (commands.length > 0) return { kind: "help", commands };
  throw new Refusal(`There is no command ${quoted(topic.join(" "))}. ${helpHint(table)}`);
}

function firstHelp(table: CommandTable): Parsed {
  const commands = briefCommands(table);
  return commands.length > 0 ? { kind: "help", commands, isBrief: true } : { kind: "help", commands: table.commands };
}

function helpHint(table: CommandTable): string {
  return `/${table.name} help${briefCommands(table).length > 0 ? " all" : ""} lists every command.`;
}

function refuseUnknownFlags(given: ReadonlySet<string>, known: readonly string[], usage: string): void {
  const unknown = [...given].find((flag) => !known.includes(flag));
  if (unknown === undefined) return;
  throw new Refusal(`Unknown flag ${quoted(`${unknown.length > 1 ? "--" : "-"}${unknown}`)}. Usage: ${usage}`);
}

function mismatch(
  table: CommandTable,
  words: readonly string[],
  flags: ReadonlySet<string>,
  closest: readonly Match[],
): Refusal {
  const used = closest[0]?.used ?? 0;
  const named = closest.some(({ command }) => typeof command.syntax[0] === "string" || words[0]?.startsWith("+"));
  if (used === 0 || (!named && used === 1)) {
    const near = wordMeant(words[0] ?? "", table.commands);
    const others = used === 0 ? "" : `, or ${closest.map(({ command }) => usageOf(table.name, command)).join(", ")}`;
    return new Refusal(
      `Unknown command ${quoted(words.join(" "))}. Did you mean /${table.name} ${near}${others}? ${helpHint(table)}`,
    );
  }
  // A negative number reads as a flag.
  const negative = [...flags].find((flag) => /^\d/.test(flag));
  const spare = words[used] ?? (negative && `-${negative}`);
  const cause = spare === undefined ? "Something is missing." : `Unexpected ${quoted(spare)}.`;
  return new Refusal(`${cause} Usage: ${closest.map(({ command }) => usageOf(table.name, command)).join("\n       ")}`);
}

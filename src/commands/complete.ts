import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { fold } from "../policy/names.ts";
import { oneLine } from "../util/text.ts";
import { briefCommands, type Command, type CommandTable, type Parameter, type Suggestion } from "./command.ts";
import { takeFlagWords } from "./flag-words.ts";
import { isText, matchWords } from "./match.ts";
import { splitArguments } from "./parse.ts";

const MOST_SUGGESTIONS = 200;

/**
 * Pi replaces all of the arguments with the chosen value, so each value repeats what stands before the word.
 * `asked` is true after Tab, as opposed to a popup that opens by itself.
 */
export function completeArguments(table: CommandTable, typed: string, asked = false): AutocompleteItem[] {
  const head = typed.slice(0, typed.lastIndexOf(" ") + 1);
  const word = typed.slice(head.length).toLowerCase();
  const { rest, flagWords, lacking } = takeFlagWords(table, head);
  const { words, flags } = splitArguments(rest);
  for (const name of flagWords.keys()) flags.add(name);
  const asksHelp = words[0] === "help";

  const found = new Map<string, Suggestion>();
  for (const suggestion of lacking?.value?.suggest?.(word) ?? []) found.set(suggestion.value, suggestion);
  if (words.length === 0 && !lacking) found.set("help", { value: "help", description: "Show the commands" });
  if (asksHelp && words.length === 1 && briefCommands(table).length > 0)
    found.set("all", { value: "all", description: "Show every command" });
  for (const command of lacking ? [] : table.commands) {
    if (asksHelp && typeof command.syntax[0] !== "string") continue;
    for (const suggestion of nextWords(command, asksHelp ? words.slice(1) : words, flags, typed)) {
      if (!found.has(suggestion.value)) found.set(suggestion.value, suggestion);
    }
  }
  if (word.startsWith("--h")) found.set("--help", { value: "--help", description: "Only show help" });

  const all = [...found.values()];
  const isTyped = ({ value }: Suggestion): boolean => value.toLowerCase() === word;
  // Enter accepts the highlighted suggestion, so a finished word must offer none unasked.
  if (!asked && all.some((suggestion) => suggestion.meant || isTyped(suggestion))) return [];

  const starting = all.filter(({ value }) => fold(value).startsWith(fold(word)));
  const inside = word.replace(/^\+/, "");
  const containing = (): Suggestion[] =>
    all.filter(
      ({ value, description }) =>
        value.startsWith("+") === word.startsWith("+") &&
        (fold(value).includes(fold(inside)) ||
          (value.startsWith("+") && `+${description}`.toLowerCase().startsWith(word))),
    );
  // Where any text may stand, a word from the middle of a suggestion is meant as typed.
  const takesText = table.commands.some((command) => isText(matchWords(command, words).remaining[0]));
  const fitting = starting.length > 0 || takesText ? starting : containing();
  const offered = new Set([...all.filter(({ meant }) => meant), ...fitting]);
  if (offered.values().every(isTyped)) return [];
  const first = [...offered].sort((a, b) => Number(isTyped(b)) - Number(isTyped(a))).slice(0, MOST_SUGGESTIONS);
  return first.map(({ value, description }) => ({
    value: head + (/\s/.test(value) ? `"${oneLine(value)}"` : oneLine(value)),
    label: oneLine(value),
    description: description && oneLine(description),
  }));
}

function nextWords(command: Command, words: string[], given: ReadonlySet<string>, typed: string): Suggestion[] {
  const { used, remaining } = matchWords(command, words);
  const [next] = remaining;
  if (used < words.length && !isText(next)) return [];

  const suggest = (part: string | Parameter | undefined): readonly Suggestion[] => {
    if (typeof part === "string") return [{ value: part, description: command.summary }];
    const sofar = isText(part) ? typed.trimStart().split(" ").slice(used).join(" ") : (typed.split(" ").at(-1) ?? "");
    return part?.suggest?.(sofar) ?? [];
  };
  const previous = command.syntax[command.syntax.length - remaining.length - 1];
  const repeats = typeof previous === "object" && previous.takes === "many";
  const flags = next === undefined || isText(next) ? (command.flags ?? []) : [];
  return [
    ...suggest(next),
    ...(repeats ? suggest(previous).filter(({ value }) => !words.includes(value)) : []),
    ...flags
      .filter(({ name }) => !given.has(name))
      .map(({ name, summary }) => ({ value: `--${name}`, description: summary })),
  ];
}

import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Reply } from "../bridge/reply.ts";
import { nearest } from "../util/text.ts";

export interface Suggestion {
  readonly value: string;
  readonly description?: string;
  /** The word as typed already means this, though it is spelled another way. */
  readonly meant?: boolean;
}

/** A place in a command's syntax that takes the user's own word. */
export interface Parameter<Value extends string = string> {
  /** As help shows it, such as `+<toolset>`. */
  readonly label: string;
  /** The value of a word that fits here. Only its shape is judged: whether it exists is the command's business. */
  readonly read: (word: string) => Value | undefined;
  /** Candidates for Tab. `typed` is the word so far; for free text it is all the text so far. */
  readonly suggest?: (typed: string) => readonly Suggestion[];
  /** `many` takes one or more words. `text` comes last and takes the rest as typed, quotes and all, or nothing. */
  readonly takes?: "many" | "text";
  /** Free text in which a `--word` is a word like any other. Elsewhere it is a flag, up to a lone `--`. */
  readonly isProse?: boolean;
}

/** A switch such as `--json`, named without its dashes. */
export interface Flag {
  readonly name: string;
  readonly summary: string;
  /** For one that takes a word, as in `--since 7d`. */
  readonly value?: Pick<Parameter, "label" | "suggest">;
}

type Answers = Pick<Reply, "say" | "fail" | "json" | "print" | "open">;

export interface Invocation {
  readonly ctx: ExtensionCommandContext;
  readonly reply: Answers;
  readonly table: CommandTable;
  /** The whole command as typed, with its slash. */
  readonly line: string;
  readonly arg: <Value extends string>(parameter: Parameter<Value>) => Value;
  readonly args: <Value extends string>(parameter: Parameter<Value>) => Value[];
  readonly has: (flag: Flag) => boolean;
  readonly wordOf: (flag: Flag) => string | undefined;
}

/** One row of a command table, which drives parsing, help, completion and reserved words alike. */
export interface Command {
  /** Literal words and parameters. Empty for the bare command. */
  readonly syntax: readonly (string | Parameter)[];
  readonly flags?: readonly Flag[];
  readonly summary: string;
  /** Puts it in the short help, with these few words for a summary. */
  readonly brief?: string;
  /** Words that people try for it. They are no commands, so a group may still have such a name. */
  readonly soughtAs?: readonly string[];
  /** Filled in for `/tbox`. A row that starts with a parameter does not take these. */
  readonly commandWords?: ReadonlySet<string>;
  /** Throw a `Refusal` to decline: the user sees its message as an error. */
  readonly run: (invocation: Invocation) => Promise<void>;
}

export interface CommandTable {
  /** Without the slash. */
  readonly name: string;
  readonly description: string;
  /** The first row that fits wins. `help` and `--help` need no row. */
  readonly commands: readonly Command[];
  /** Lines that help shows below the rows. */
  readonly notes?: readonly string[];
  /** The same for the short help. */
  readonly briefNotes?: readonly string[];
  /** Runs before each row, and may refuse. */
  readonly prepare?: () => void;
}

export const JSON_FLAG: Flag = { name: "json", summary: "Print the data as JSON" };

export function oneOf<const Value extends string>(...values: Value[]): Parameter<Value> {
  return {
    label: values.join("|"),
    read: (word) => values.find((value) => value === word.toLowerCase()),
    suggest: () => values.map((value) => ({ value })),
  };
}

export const SWITCH = oneOf("on", "off");

export function freeText(label: string, suggest?: Parameter["suggest"]): Parameter {
  return { label, read: (text) => text, suggest, takes: "text" };
}

export function usageOf(table: string, { syntax, flags = [] }: Command): string {
  const words = syntax.map((part) =>
    typeof part === "string" ? part : part.label + (part.takes === "many" ? "…" : ""),
  );
  return [`/${table}`, ...words, ...flags.map((flag) => `[${flagUsage(flag)}]`)].join(" ");
}

export function flagUsage({ name, value }: Flag): string {
  return value ? `--${name} ${value.label}` : `--${name}`;
}

/** The rows of the short help. None for a table that is short enough as it is. */
export function briefCommands({ commands }: CommandTable): Command[] {
  return commands.filter(({ brief }) => brief !== undefined);
}

/** The command that a mistaken word was meant to be, or else one of the `others`. */
export function wordMeant(
  typed: string,
  commands: readonly Command[],
  others: readonly string[] = [],
): string | undefined {
  const word = typed.toLowerCase();
  const [sought] = commands.find(({ soughtAs }) => soughtAs?.includes(word))?.syntax ?? [];
  return typeof sought === "string" ? sought : nearest(word, [...commandWords(commands), ...others]);
}

/** The words that start a command. */
export function commandWords(commands: readonly Command[]): Set<string> {
  return new Set(["help", ...commands.flatMap(({ syntax: [first] }) => (typeof first === "string" ? first : []))]);
}

import { parse, TomlError } from "smol-toml";
import { type TString, Type } from "typebox";
import type { JsonObject } from "../../util/json.ts";
import { messageOf } from "../../util/refusal.ts";
import { fieldsOf, type Misfit, type Shaped } from "../../util/shape.ts";
import { grouped, nearest, quoted } from "../../util/text.ts";
import { type Definition, LONGEST_DELAY_MS, type Parsed } from "./definition.ts";

const anyText = (description: string): TString => Type.String({ pattern: /^[^\0]*$/, description });
const filled = (description: string): TString => Type.String({ pattern: /^\s*[^\s\0][^\0]*$/, description });
const DELAY = `a whole number from 0 to ${grouped(LONGEST_DELAY_MS)}, without quotes`;

const FILE = Type.Object(
  {
    usage: filled(`the call as a string, such as 'await tools.name("input")'`),
    command: filled('a program as a string, such as "git"'),
    args: Type.Optional(
      Type.Array(anyText("a string"), { description: 'a list of strings, such as ["log", "-n", "5"]' }),
    ),
    input: Type.Optional(Type.String({ pattern: /^\s*(arg|stdin)\s*$/i, description: '"arg" or "stdin"' })),
    description: Type.Optional(anyText("a string")),
    output: Type.Optional(anyText("a string")),
    defer_loading: Type.Optional(Type.Boolean({ description: "true or false, without quotes" })),
    yield_time_ms: Type.Optional(Type.Integer({ minimum: 0, maximum: LONGEST_DELAY_MS, description: DELAY })),
  },
  { additionalProperties: false },
);

/** Each costs a parse, and only a multi-line string can hold a false one. */
const MOST_CANDIDATE_LINES = 20;

export function parseDefinition(path: string, source: string): Parsed {
  const text = source.replace(/\r\n?/g, "\n");
  const failure = (line: number, cause: string): Parsed => ({ error: `${path}:${line}: ${cause}` });
  let table: JsonObject;
  try {
    table = parse(text);
  } catch (error) {
    const [cause] = messageOf(error).replace("Invalid TOML document: ", "").split("\n");
    const { line, column } = error instanceof TomlError ? error : { line: 1, column: 1 };
    const character = text.split("\n")[line - 1]?.[column - 1];
    // The parser takes the line's end for a control character.
    if (character === undefined && cause?.includes("in strings"))
      return failure(line, "Invalid TOML: a string is still open at the line's end. Add its closing quote.");
    return failure(line, `Invalid TOML at column ${column}: ${cause}.${pastingHint(character)}`);
  }

  const misfits: Misfit[] = [];
  const fields = fieldsOf(FILE, table, misfits);
  for (const key of Object.keys(table)) {
    const misfit = misfits.find(({ path }) => path[0] === key);
    if (misfit)
      return failure(lineOf(text, key), misfit.isStray ? unknownField(key) : `${key} takes ${misfit.expected}.`);
  }
  const [missing] = misfits;
  return missing
    ? failure(1, `${missing.path} is missing. It takes ${missing.expected}.`)
    : { definition: definitionOf(fields) };
}

/** Text pasted from a web page or a chat brings characters that look right, or cannot be seen. */
function pastingHint(character = ""): string {
  if (/[^\S \t]|\p{Cf}/u.test(character)) return " An invisible character is there: replace it with a plain space.";
  if (/[“”‘’]/.test(character)) return " Replace the curly quotes with straight ones.";
  return character === "`" ? " Remove the backticks." : "";
}

function unknownField(key: string): string {
  const known = Object.keys(FILE.properties);
  const lower = key.toLowerCase();
  const meant = known.find((name) => name.startsWith(lower)) ?? nearest(lower, known);
  return `Unknown field ${quoted(key)}. Did you mean "${meant}"?`;
}

function definitionOf({ usage = "", command = "", args = [], ...fields }: Partial<Shaped<typeof FILE>>): Definition {
  return {
    usage: usage.trim(),
    command: command.trim(),
    args,
    input: /stdin/i.test(fields.input ?? "") ? "stdin" : "arg",
    description: fields.description?.trim() || undefined,
    output: fields.output?.trim() || undefined,
    deferLoading: fields.defer_loading !== false,
    yieldTimeMs: fields.yield_time_ms,
  };
}

/** The parser keeps no positions. A key's line starts with it, and all that comes before is a whole document. */
function lineOf(text: string, key: string): number {
  const lines = text.split("\n");
  const candidates = lines.flatMap((line, index) => {
    const bare = line.replace(/^[\s["']+/, "");
    return bare.startsWith(key) && /^["']?\s*[=.\]]/.test(bare.slice(key.length)) ? index : [];
  });
  const index = candidates.slice(0, MOST_CANDIDATE_LINES).find((at) => isToml(lines.slice(0, at).join("\n")));
  return (index ?? 0) + 1;
}

function isToml(text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

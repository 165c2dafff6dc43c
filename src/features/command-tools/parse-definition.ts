import { parse, TomlError } from "smol-toml";
import type { JsonObject } from "../../util/json.ts";
import { messageOf } from "../../util/refusal.ts";
import { grouped, nearest, quoted } from "../../util/text.ts";
import { type Definition, LONGEST_DELAY_MS, type Parsed } from "./definition.ts";

interface Field {
  readonly takes: string;
  readonly accepts: (value: unknown) => boolean;
  readonly required?: boolean;
}

const isText = (value: unknown): value is string => typeof value === "string" && !value.includes("\0");
const isFilled = (value: unknown): boolean => isText(value) && value.trim() !== "";

const FIELDS = new Map<string, Field>(
  Object.entries({
    usage: { takes: `the call as a string, such as 'await tools.name("input")'`, accepts: isFilled, required: true },
    command: { takes: 'a program as a string, such as "git"', accepts: isFilled, required: true },
    args: {
      takes: 'a list of strings, such as ["log", "-n", "5"]',
      accepts: (value) => Array.isArray(value) && value.every(isText),
    },
    input: { takes: '"arg" or "stdin"', accepts: (value) => isText(value) && /^\s*(arg|stdin)\s*$/i.test(value) },
    description: { takes: "a string", accepts: isText },
    output: { takes: "a string", accepts: isText },
    defer_loading: { takes: "true or false, without quotes", accepts: (value) => typeof value === "boolean" },
    yield_time_ms: {
      takes: `a whole number from 0 to ${grouped(LONGEST_DELAY_MS)}, without quotes`,
      accepts: (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= LONGEST_DELAY_MS,
    },
  } satisfies Record<string, Field>),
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
    return failure(
      line,
      `Invalid TOML at column ${column}: ${cause}.${pastingHint(text.split("\n")[line - 1]?.[column - 1])}`,
    );
  }

  for (const [key, value] of Object.entries(table)) {
    const field = FIELDS.get(key);
    if (field?.accepts(value)) continue;
    return failure(lineOf(text, key), field ? `${key} takes ${field.takes}.` : unknownField(key));
  }
  for (const [key, { required, takes }] of FIELDS) {
    if (required && !(key in table)) return failure(1, `${key} is missing. It takes ${takes}.`);
  }
  return { definition: definitionOf(table) };
}

/** Text pasted from a web page or a chat brings characters that look right, or cannot be seen. */
function pastingHint(character = ""): string {
  if (/[^\S \t]|\p{Cf}/u.test(character)) return " An invisible character is there: replace it with a plain space.";
  if (/[“”‘’]/.test(character)) return " Replace the curly quotes with straight ones.";
  return character === "`" ? " Remove the backticks." : "";
}

function unknownField(key: string): string {
  const known = [...FIELDS.keys()];
  const lower = key.toLowerCase();
  const meant = known.find((name) => name.startsWith(lower)) ?? nearest(lower, known);
  return `Unknown field ${quoted(key)}. Did you mean "${meant}"?`;
}

function definitionOf(table: JsonObject): Definition {
  const text = (key: string): string => String(table[key] ?? "").trim();
  return {
    usage: text("usage"),
    command: text("command"),
    args: Array.isArray(table.args) ? table.args : [],
    input: text("input").toLowerCase() === "stdin" ? "stdin" : "arg",
    description: text("description") || undefined,
    output: text("output") || undefined,
    deferLoading: table.defer_loading !== false,
    yieldTimeMs: typeof table.yield_time_ms === "number" ? table.yield_time_ms : undefined,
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

import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { LIMITS } from "../policy/limits.ts";
import { isObject, type JsonObject, objectIn } from "../util/json.ts";
import { messageOf, Refusal } from "../util/refusal.ts";

/** `lenient` reads as Pi does, with U+FFFD for a byte that is not UTF-8. What was read so must not be written back. */
export type Decoding = "strict" | "lenient";

/** A missing or blank file reads as `{}`. Any other trouble is a refusal that names the file and the cause. */
export function readJsonFile(path: string, decoding: Decoding = "strict"): JsonObject {
  const text = readTextFile(path, LIMITS.fileBytes, decoding);
  if (text.trim() === "") return {};
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`${path} is not valid JSON: ${placeOfError(text) ?? messageOf(error)}. Fix it, then try again.`);
  }
  if (!isObject(data)) throw new Refusal(`${path} must hold a JSON object, { … }, at line 1. Fix it, then try again.`);
  return data;
}

/** A missing file reads as blank. */
export function readTextFile(path: string, mostBytes: number, decoding: Decoding = "strict"): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return "";
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > mostBytes) throw new Error(`it is over the limit of ${mostBytes / 2 ** 20} MiB`);
    // A link can lead into /proc, where a file of size 0 may never end.
    if (stats.size === 0) return "";
    return new TextDecoder("utf-8", { fatal: decoding === "strict" }).decode(readFileSync(path));
  } catch (error) {
    if (objectIn(error).code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new Refusal(`${path} is in another encoding than UTF-8. Save it as UTF-8, then try again.`);
    }
    throw new Refusal(`Cannot read ${path}: ${messageOf(error)}. Fix it, then try again.`);
  }
}

/** `JSON.parse` gives a position for only some errors. */
function placeOfError(text: string): string | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return undefined;
  const lines = text.slice(0, first.offset).split("\n");
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  return `${cause.toLowerCase()} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

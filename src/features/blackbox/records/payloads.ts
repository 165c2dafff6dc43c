import type { JsonObject } from "../../../util/json.ts";
import { stringIn } from "../../../util/json.ts";

const WRITER = /(^|[_.-]|multi)(write|edit|patch|str_replace|(create|update|push|save|append)_?files?)($|[_.-])/i;
const SCRIPT_CALL = /\btools\s*(?:\.\s*([\w.]+)|\[\s*["'`]([\w.-]+))/g;

/** Pi's `write` and `edit`, and other tools named like them. What they put in a file is never shown. */
export function writesFiles(tool: string): boolean {
  return WRITER.test(tool);
}

export function scriptWritesFiles(code: string): boolean {
  return code.matchAll(SCRIPT_CALL).some(([, dotted, indexed]) => writesFiles(dotted ?? indexed ?? ""));
}

/** Pi's error for invalid arguments ends by repeating them. */
export function withoutEcho(output: string): string {
  const echo = output.indexOf("Received arguments:");
  return echo < 0 ? output : output.slice(0, echo);
}

export function pathIn(args: JsonObject): string {
  return stringIn(args.path) || stringIn(args.file_path);
}

/** As JSON, or empty if there is nothing to show. */
export function shownArguments(tool: string, args: JsonObject): string {
  const shown = writesFiles(tool) ? { path: pathIn(args) || undefined } : args;
  try {
    return JSON.stringify(shown, null, 2).replace(/^{}$/, "");
  } catch {
    // Nested deeper than the stack allows.
    return "";
  }
}

/** What a call was about: the first `most` of its plain values. */
export function subjectOf(tool: string, args: JsonObject, most = 4): string {
  if (writesFiles(tool)) return pathIn(args);
  const values = Object.values(args).flatMap((value) => (Array.isArray(value) ? value.slice(0, most) : [value]));
  const plain = values.filter((value) => typeof value === "string" || typeof value === "number");
  return plain.slice(0, most).join(" ");
}

import { existsSync } from "node:fs";
import { readTextFile } from "../../config/json-file.ts";
import { LIMITS } from "../../policy/limits.ts";
import { messageOf } from "../../util/refusal.ts";
import type { DefinitionFile, LoadedFile, Parsed } from "./definition.ts";
import { parseDefinition } from "./parse-definition.ts";

export type Loader = (files: readonly DefinitionFile[]) => LoadedFile[];

/** Compares the text, since two quick edits can share a size and a time. Parses only what changed. */
export function createLoader(): Loader {
  const seen = new Map<string, { text: string; parsed: Parsed }>();
  const read = (path: string): Parsed => {
    try {
      const text = readTextFile(path, LIMITS.definitionBytes);
      if (text === "" && !existsSync(path)) return { error: `${path} links to a missing file. Fix or remove it.` };
      const last = seen.get(path);
      const parsed = last?.text === text ? last.parsed : parseDefinition(path, text);
      seen.set(path, { text, parsed });
      return parsed;
    } catch (error) {
      return { error: messageOf(error) };
    }
  };
  return (files) => files.map((file) => ({ ...file, ...read(file.path) }));
}

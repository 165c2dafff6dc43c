import { statSync } from "node:fs";
import { readTextFile } from "../../config/json-file.ts";
import { LIMITS } from "../../policy/limits.ts";
import { messageOf, Refusal } from "../../util/refusal.ts";
import type { DefinitionFile, LoadedFile, Parsed } from "./definition.ts";
import { parseDefinition } from "./parse-definition.ts";

export type Loader = (files: readonly DefinitionFile[]) => LoadedFile[];

type Reading = { readonly text: string; readonly parsed: Parsed };

/** Compares the text, since two quick edits can share a size and a time. Parses only what changed. */
export function createLoader(): Loader {
  let last = new Map<string, Reading>();
  return (files) => {
    const room = { global: LIMITS.folderBytes, project: LIMITS.folderBytes };
    const read = ({ path, scope }: DefinitionFile): Reading => {
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      if (size === undefined) throw new Refusal(`${path} links to a missing file. Fix or remove it.`);
      // One that is too large by itself takes no room, and its error says so.
      const taken = size > LIMITS.definitionBytes ? 0 : size;
      if (taken > room[scope]) {
        const limit = `the limit of ${LIMITS.folderBytes / 2 ** 20} MiB`;
        throw new Refusal(`${path} is not read: its folder's definitions are over ${limit}. Move some away.`);
      }
      room[scope] -= taken;
      const text = readTextFile(path, LIMITS.definitionBytes);
      const earlier = last.get(path);
      return earlier?.text === text ? earlier : { text, parsed: parseDefinition(path, text) };
    };
    const readings = new Map<string, Reading>();
    const loaded = files.map((file): LoadedFile => {
      try {
        const reading = read(file);
        readings.set(file.path, reading);
        return { ...file, ...reading.parsed };
      } catch (error) {
        return { ...file, error: messageOf(error) };
      }
    });
    last = readings;
    return loaded;
  };
}

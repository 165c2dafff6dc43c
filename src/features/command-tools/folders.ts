import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { configPath } from "../../config/settings.ts";
import { LIMITS } from "../../policy/limits.ts";
import type { Scope } from "../../policy/pins.ts";
import { objectIn } from "../../util/json.ts";
import { messageOf } from "../../util/refusal.ts";
import { grouped } from "../../util/text.ts";
import type { DefinitionFile } from "./definition.ts";

export const FOLDER = "dynamic-tools";

export interface Listing {
  readonly files: readonly DefinitionFile[];
  readonly problems: readonly string[];
}

export function foldersOf(ctx: ExtensionContext): Record<Scope, string> {
  return { global: configPath(ctx, "global", FOLDER), project: configPath(ctx, "project", FOLDER) };
}

/** The project's files come first. */
export function listDefinitionFiles(folders: Readonly<Record<Scope, string>>): Listing {
  const scopes: Scope[] = folders.project === folders.global ? ["global"] : ["project", "global"];
  const problems: string[] = [];
  const files = scopes.flatMap((scope) => {
    try {
      return listFolder(folders[scope], scope);
    } catch (error) {
      if (!["ENOENT", "ENOTDIR"].includes(String(objectIn(error).code))) {
        problems.push(`Nothing is loaded from ${folders[scope]}: ${messageOf(error)}.`);
      }
      return [];
    }
  });
  return { files, problems };
}

function listFolder(folder: string, scope: Scope): DefinitionFile[] {
  // This runs at every turn, and mostly there is no folder: a thrown error would cost more than the look.
  if (!statSync(folder, { throwIfNoEntry: false })) return [];
  // Editors and macOS leave hidden companions, such as .#name.toml and ._name.toml.
  const names = readdirSync(folder).filter((name) => /^[^.].*\.toml$/is.test(name));
  if (names.length > LIMITS.definitions) {
    throw new Error(`its ${grouped(names.length)} files are over the limit of ${LIMITS.definitions}. Move some away`);
  }
  return names.sort().map((file) => ({ name: file.slice(0, -".toml".length), path: join(folder, file), scope }));
}

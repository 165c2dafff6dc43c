import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";

/** Looks where Pi's bash tool does. Relative entries are passed over: they would run a project's own files. */
export function findOnPath(name: string): string | undefined {
  const folders = [join(getAgentDir(), "bin"), ...(process.env.PATH ?? "").split(delimiter)].filter(isAbsolute);
  return folders.flatMap((folder) => spellingsOf(join(folder, name))).find(isExecutable);
}

/** The files that a path may mean as a program. */
export function spellingsOf(path: string): string[] {
  const extensions = process.platform === "win32" ? (process.env.PATHEXT ?? ".EXE;.CMD").split(";") : [];
  return [...extensions.map((extension) => path + extension), path];
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

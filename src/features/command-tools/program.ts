import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, resolve } from "node:path";
import { findOnPath, isExecutable, isFile, spellingsOf } from "../../config/programs.ts";
import { Refusal } from "../../util/refusal.ts";
import { quoted } from "../../util/text.ts";

export interface Program {
  readonly file: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

/** A bare name is looked for on PATH and then beside the definition; a path only there. Throws a refusal. */
export function findProgram(command: string, definitionPath: string): Program {
  const named = command.replace(/^~(?=[\\/])/, homedir);
  const isBare = !/[\\/]/.test(named);
  const file = (isBare ? findOnPath(named) : undefined) ?? findBeside(named, definitionPath);
  if (file === undefined) {
    const places = isAbsolute(named) ? "" : isBare ? " on PATH or beside the file" : " beside the file";
    const advice = /\s/.test(command) ? "No shell splits it, so put its arguments in args" : "Install it or correct it";
    throw new Refusal(`${definitionPath}: The command ${quoted(command)} was not found${places}. ${advice}.`);
  }
  if (/\.[cm]?js$/i.test(file)) {
    // Pi's standalone binary acts as plain Bun only when asked to.
    return { file: process.execPath, args: [file], env: process.versions.bun ? { BUN_BE_BUN: "1" } : undefined };
  }
  if (!isExecutable(file)) throw new Refusal(`${definitionPath}: ${file} is not executable. Run chmod +x on it.`);
  return { file, args: [] };
}

function findBeside(command: string, definitionPath: string): string | undefined {
  // A definition that is a link usually has its script beside the original.
  const homes = [definitionPath, isFile(definitionPath) ? realpathSync(definitionPath) : definitionPath];
  return homes.flatMap((home) => spellingsOf(resolve(dirname(home), command))).find(isFile);
}

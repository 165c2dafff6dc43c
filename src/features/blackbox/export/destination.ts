import { lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { messageOf, Refusal } from "../../../util/refusal.ts";
import { quoted, safeText } from "../../../util/text.ts";

export interface Destination {
  readonly file: string;
  /** Only the default folder is created for the user. */
  readonly createsFolder: boolean;
}

const OTHER_FOLDER = "Choose another folder…";
const FILE_PATH = "Choose a file path…";

/** Asks, unless a path was given. Undefined if the user backs out. */
export async function chooseDestination(
  { ui, cwd }: ExtensionContext,
  fileName: string,
  given: string,
): Promise<Destination | undefined> {
  if (given !== "") return customDestination(given, cwd, fileName, false);
  const folder = resolve(getAgentDir(), "exports", "blackbox");
  const byDefault = `Save to default folder: ${safeText(folder)}`;
  const choice = await ui.select("Export Blackbox records", [byDefault, OTHER_FOLDER, FILE_PATH]);
  if (choice === byDefault) return { file: join(folder, fileName), createsFolder: true };
  if (choice !== OTHER_FOLDER && choice !== FILE_PATH) return undefined;

  const typed = await (choice === OTHER_FOLDER
    ? ui.input("Export to an existing folder", "~/Documents")
    : ui.input("Export to a new file", "~/Documents/my blackbox.md"));
  return customDestination(typed ?? "", cwd, fileName, choice === OTHER_FOLDER);
}

function customDestination(typed: string, cwd: string, fileName: string, isFolder: boolean): Destination | undefined {
  const text = typed.trim().replace(/^(["'])(.*)\1$/s, "$2");
  if (text.trim() === "") return undefined;
  // The confirmation could not show such a path as it is.
  if (safeText(text) !== text || /[\n\t]/.test(text)) {
    throw new Refusal(`The path ${quoted(text)} holds a control character. Type it again without one.`);
  }
  const path = resolve(cwd, text.replace(/^~(?=$|[\\/])/, homedir));
  try {
    const file = isFolder || /[\\/]$/.test(text) || isDirectory(path) ? join(path, fileName) : path;
    if (!isDirectory(dirname(file))) {
      throw new Refusal(`There is no folder ${dirname(file)}. Create it first, or choose another.`);
    }
    if (lstatSync(file, { throwIfNoEntry: false })) throw alreadyExists(file);
    return { file, createsFolder: false };
  } catch (error) {
    throw error instanceof Refusal ? error : cannotWrite(path, error);
  }
}

function isDirectory(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

export function alreadyExists(file: string): Refusal {
  return new Refusal(`${file} already exists, and an export never overwrites. Choose another name.`);
}

export function cannotWrite(file: string, cause: unknown): Refusal {
  return new Refusal(`Cannot export to ${file} (${messageOf(cause)}). Choose another place.`);
}

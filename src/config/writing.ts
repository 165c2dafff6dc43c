import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { objectIn } from "../util/json.ts";
import { messageOf, Refusal } from "../util/refusal.ts";

/** Where a write lands, through every link, also one whose target does not exist yet. */
export function destinationOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (objectIn(error).code !== "ENOENT" || dirname(path) === path) throw error;
    const folder = destinationOf(dirname(path));
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? destinationOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

export function cannotWrite(path: string, error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return new Refusal(`Cannot write ${path}: ${describeFailure(error)}, then try again. Nothing was saved.`);
}

function describeFailure(error: unknown): string {
  const { code } = objectIn(error);
  if (code === "ELOCKED") return "another process keeps it locked. Wait for that to finish";
  // Node's message names the lock or the temporary file, which mean nothing to the user.
  const cause = messageOf(error).replace(/^(E[A-Z]+): (.*?), \w+( '.*)?$/s, "$2 ($1)");
  const isReadOnly = code === "EACCES" || code === "EPERM" || code === "EROFS";
  return `${cause}. ${isReadOnly ? "Make the file and its folder writable" : "Fix that"}`;
}

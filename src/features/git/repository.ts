import { dirname, join } from "node:path";
import { isFile } from "../../config/programs.ts";

/** Looks at the folders and does not ask git, as this is asked before every prompt and git may be missing. */
export function isInRepository(folder: string): boolean {
  // In a linked worktree and in a submodule, `.git` is a file.
  if (process.env.GIT_DIR || isFile(join(folder, ".git", "HEAD")) || isFile(join(folder, ".git"))) return true;
  const parent = dirname(folder);
  return parent !== folder && isInRepository(parent);
}

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { folderList } from "../../config/folder-list.ts";
import { usersTrust } from "../../pi/workarounds/project-trust.ts";

/** Who lets a project's commands run. `declined` is a no that was given to Pi, which outweighs our own yes. */
export type CommandTrust = "pi" | "own" | "undecided" | "declined";

/** Not in Pi's trust store, where a yes would also let the project load extensions. */
export const OWN_TRUST = folderList("command-trust.json");

/** Throws if a trust file cannot be read. */
export function readCommandTrust(ctx: ExtensionContext): CommandTrust {
  const told = usersTrust(ctx);
  if (told !== undefined) return told ? "pi" : "declined";
  return OWN_TRUST.has(ctx.cwd) ? "own" : "undecided";
}

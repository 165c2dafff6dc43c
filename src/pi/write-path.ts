import { dirname, sep } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { configPath } from "../config/settings.ts";
import { cannotWrite, destinationOf } from "../config/writing.ts";
import type { Scope } from "../policy/pins.ts";
import { Refusal } from "../util/refusal.ts";
import { usersTrust } from "./workarounds/project-trust.ts";

/** The path of a file to write in Pi's configuration. A project that the user has not trusted cannot point it elsewhere. */
export function pathToWrite(ctx: ExtensionContext, scope: Scope, file?: string): string {
  const path = configPath(ctx, scope, file);
  if (scope === "global") return path;
  try {
    const project = destinationOf(ctx.cwd).replace(/[\\/]?$/, sep);
    // The folder gets the lock, even if the file links back.
    const outside = [path, dirname(path)].map(destinationOf).find((place) => !(place + sep).startsWith(project));
    if (outside === undefined || usersTrust(ctx)) return path;
    throw new Refusal(
      `${path} leads outside this project, to ${outside}, and you have not trusted the project. ` +
        "Nothing was written. Remove the link, or start Pi with --approve.",
    );
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

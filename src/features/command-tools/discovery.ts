import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Scope } from "../../policy/pins.ts";
import { messageOf } from "../../util/refusal.ts";
import type { LoadedFile } from "./definition.ts";
import { foldersOf, listDefinitionFiles } from "./folders.ts";
import type { Loader } from "./loader.ts";
import { type CommandTrust, readCommandTrust } from "./trust.ts";

export interface Discovery {
  readonly folders: Readonly<Record<Scope, string>>;
  readonly files: readonly LoadedFile[];
  /** Undefined while the project has no definitions. */
  readonly trust: CommandTrust | undefined;
  readonly problems: readonly string[];
}

export const DISTRUST: Readonly<Partial<Record<CommandTrust, string>>> = {
  undecided: "Nobody has trusted this project's commands. Read them, then run /dynamic-tools trust.",
  declined: "Pi was told not to trust this project. Change that with /trust, and start Pi without --no-approve.",
};

/**
 * Reads both folders afresh at each call. An untrusted file is only listed, unless the user is `reviewing` it.
 * The TOML parser loads only once there is a file to read.
 */
export function createDiscoverer(): (ctx: ExtensionContext, reviewing: boolean) => Promise<Discovery> {
  let loader: Loader | undefined;
  return async (ctx, reviewing) => {
    const folders = foldersOf(ctx);
    const listing = listDefinitionFiles(folders);
    const problems = [...listing.problems];
    let trust: CommandTrust | undefined;
    try {
      if (listing.files.some(({ scope }) => scope === "project")) trust = readCommandTrust(ctx);
    } catch (error) {
      trust = "undecided";
      problems.push(messageOf(error));
    }
    const distrust = !reviewing && trust && DISTRUST[trust];
    const unread = distrust
      ? listing.files.filter(({ scope }) => scope === "project").map((file) => ({ ...file, error: distrust }))
      : [];
    const toRead = listing.files.filter(({ scope }) => !distrust || scope === "global");
    if (toRead.length > 0) loader ??= (await import("./loader.ts")).createLoader();
    return { folders, files: [...unread, ...(loader?.(toRead) ?? [])], trust, problems };
  };
}

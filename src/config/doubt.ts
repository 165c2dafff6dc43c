import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { LIMITS } from "../policy/limits.ts";
import type { JsonObject } from "../util/json.ts";
import { objectIn } from "../util/json.ts";
import { keyPath } from "../util/text.ts";
import { readTextFile } from "./json-file.ts";
import { plainName } from "./profiles.ts";
import type { ConfigFiles } from "./settings.ts";
import { configPath } from "./settings.ts";

/**
 * The sentence, among the `problems` and the `ignored` values, that tells why the user's default profile is unknown.
 * `wasRead` is whether their file could be read at any time since Pi started.
 */
export function doubtAboutDefault(
  ctx: ExtensionContext,
  { global, problems }: ConfigFiles,
  ignored: readonly string[],
  wasRead: boolean,
): string | undefined {
  const path = configPath(ctx, "global");
  if (!wasRead) return mayNameProfile(path) ? problems[0] : undefined;
  const key = misplacedDefault(global);
  return key && ignored.find((sentence) => sentence.startsWith(`${keyPath(key)} in ${path} `));
}

/** Someone who has never chosen a profile must not be stopped by us over a stray comma. */
function mayNameProfile(path: string): boolean {
  try {
    return /profile/i.test(readTextFile(path, LIMITS.fileBytes));
  } catch {
    return true;
  }
}

/** The path of a key that would be `tbox.profile` but for its spelling. */
function misplacedDefault(settings: JsonObject): string[] | undefined {
  if (objectIn(settings.tbox).profile !== undefined) return undefined;
  const isProfile = (key: string): boolean => plainName(key) === "profile";
  for (const [key, value] of Object.entries(settings)) {
    if (plainName(key) === "tbox.profile") return [key];
    const inner = plainName(key) === "tbox" ? Object.keys(objectIn(value)).find(isProfile) : undefined;
    if (inner !== undefined) return key === "tbox" ? [key, inner] : [key];
  }
  return undefined;
}

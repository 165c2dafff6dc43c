import { join } from "node:path";
import { CONFIG_DIR_NAME, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { type Pins, pinsIn, type Scope } from "../policy/pins.ts";
import type { JsonObject } from "../util/json.ts";
import { messageOf } from "../util/refusal.ts";
import { readJsonFile } from "./json-file.ts";

/** One of Pi's configuration files, in both scopes. An untrusted project's, or an unreadable one, is empty. */
export interface ConfigFiles extends Readonly<Record<Scope, JsonObject>> {
  readonly problems: readonly string[];
}

export function configPath(ctx: ExtensionContext, scope: Scope, file = "settings.json"): string {
  return scope === "global" ? join(getAgentDir(), file) : join(ctx.cwd, CONFIG_DIR_NAME, file);
}

/**
 * Not `pi.getSettings()`, which merges the scopes and goes stale after our own write.
 * A file that has become unreadable keeps what it said `earlier`, by path.
 */
export function readConfig(ctx: ExtensionContext, file?: string, earlier?: Map<string, JsonObject>): ConfigFiles {
  const problems: string[] = [];
  const read = (scope: Scope): JsonObject => {
    const path = configPath(ctx, scope, file);
    try {
      const contents = readJsonFile(path, "lenient");
      earlier?.set(path, contents);
      return contents;
    } catch (error) {
      problems.push(messageOf(error));
      return earlier?.get(path) ?? {};
    }
  };
  return { global: read("global"), project: ctx.isProjectTrusted() ? read("project") : {}, problems };
}

/** The project's settings that do not apply for want of trust. Only to say so. */
export function readUntrusted(ctx: ExtensionContext): JsonObject {
  try {
    return ctx.isProjectTrusted() ? {} : readJsonFile(configPath(ctx, "project"), "lenient");
  } catch {
    // Trust would not make such a file apply.
    return {};
  }
}

export function pinsOf(ctx: ExtensionContext, settings: Readonly<Record<Scope, JsonObject>>): Pins {
  return {
    global: pinsIn(settings.global, configPath(ctx, "global")),
    project: pinsIn(settings.project, configPath(ctx, "project")),
  };
}

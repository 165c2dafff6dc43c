import { realpathSync } from "node:fs";
import { join } from "node:path";
import {
  type ExtensionContext,
  getAgentDir,
  hasTrustRequiringProjectResources,
  ProjectTrustStore,
  parseArgs,
} from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { readJsonFile } from "../../config/json-file.ts";
import { readConfig } from "../../config/settings.ts";
import { updateJsonFile } from "../../config/update-json-file.ts";
import { fieldsOf, NAMES } from "../../util/shape.ts";

/** Who lets a project's commands run. `declined` is a no that was given to Pi, which outweighs our own yes. */
export type CommandTrust = "pi" | "own" | "undecided" | "declined";

const TRUST = Type.Object({ projects: NAMES });

/** Pi decides once for each folder and process, so what we saw then must outlive a reload. */
const DECIDED_FOLDERS = Symbol.for("pi-tbox-ink.decided-folders");

/** Whether Pi had a reason to ask. A settings file that appears later does not mean that anyone was asked. */
export function piHadToDecide(cwd: string, isReload: boolean): boolean {
  const folders: Map<string, boolean> = Reflect.get(globalThis, DECIDED_FOLDERS) ?? new Map();
  Reflect.set(globalThis, DECIDED_FOLDERS, folders);
  const decided = folders.get(cwd) ?? (!isReload && hasTrustRequiringProjectResources(cwd));
  folders.set(cwd, decided);
  return decided;
}

/** Throws if a trust file cannot be read. */
export function readCommandTrust(ctx: ExtensionContext, piDecided: boolean): CommandTrust {
  const flag = parseArgs(process.argv.slice(2)).projectTrustOverride;
  if (flag === false) return "declined";
  const trusted = ctx.isProjectTrusted();
  if (trusted && (piDecided || flag)) return "pi";
  const saved = new ProjectTrustStore(getAgentDir()).get(ctx.cwd);
  // Only the terminal asks. Elsewhere "untrusted" may just mean that Pi could not.
  if (saved === false || (!trusted && saved === null && ctx.mode === "tui")) return "declined";
  if (saved || (trusted && readConfig(ctx).global.defaultProjectTrust === "always")) return "pi";
  return fieldsOf(TRUST, readJsonFile(trustPath())).projects?.includes(realpathSync(ctx.cwd)) ? "own" : "undecided";
}

/** Not in Pi's trust store, where a yes would also let the project load extensions. */
export function saveCommandTrust(cwd: string, trusted: boolean): Promise<void> {
  const folder = realpathSync(cwd);
  return updateJsonFile(trustPath(), (file) => {
    const others = fieldsOf(TRUST, file).projects?.filter((project) => project !== folder) ?? [];
    return { v: 1, ...file, projects: trusted ? [...others, folder] : others };
  });
}

function trustPath(): string {
  return join(getAgentDir(), "pi-tbox", "command-trust.json");
}

import { realpathSync } from "node:fs";
import {
  type ExtensionContext,
  getAgentDir,
  hasTrustRequiringProjectResources,
  ProjectTrustStore,
  parseArgs,
} from "@earendil-works/pi-coding-agent";
import { folderList } from "../../config/folder-list.ts";
import { processMemory } from "../../config/process-memory.ts";
import { readConfig } from "../../config/settings.ts";

// Pi does not say whether anybody agreed to trust a project. It calls one trusted that has nothing to ask about, and
// if that one has gained a settings file by the next /reload, its terminal saves a yes like the user's own.

const SELF_TRUSTED = folderList("unasked-trust.json");

/** Pi decides once for each folder and process. A settings file that appears later does not mean that it asked. */
const hadToAsk = (): Map<string, boolean> => processMemory("had-to-ask");
/** In case the file cannot be written. */
const selfTrusted = (): Map<string, true> => processMemory("self-trusted");

/** For `session_start`, which comes before Pi saves its yes. */
export async function noticeTrust(ctx: ExtensionContext, isReload: boolean): Promise<void> {
  const { cwd } = ctx;
  if (!hadToAsk().has(cwd)) hadToAsk().set(cwd, !isReload && hasTrustRequiringProjectResources(cwd));
  if (!isReload || !trustsOnReload(ctx) || !hasTrustRequiringProjectResources(cwd)) return;
  selfTrusted().set(realpathSync(cwd), true);
  await SELF_TRUSTED.set(cwd, true);
}

/** Whether a /reload makes Pi save a yes, once the project has a settings file. */
export function trustsOnReload(ctx: ExtensionContext): boolean {
  if (ctx.mode !== "tui" || !ctx.isProjectTrusted() || hadToAsk().get(ctx.cwd) || trustFlag() !== undefined)
    return false;
  return new ProjectTrustStore(getAgentDir()).get(ctx.cwd) === null;
}

/** What the user has told Pi about this project, if anything. Throws if a trust file cannot be read. */
export function usersTrust(ctx: ExtensionContext): boolean | undefined {
  const [flag, trusted] = [trustFlag(), ctx.isProjectTrusted()];
  if (flag === false || (flag && trusted)) return flag;
  const saved = new ProjectTrustStore(getAgentDir()).getEntry(ctx.cwd);
  const isPisOwn = saved?.decision && (selfTrusted().has(saved.path) || SELF_TRUSTED.has(saved.path));
  if (!isPisOwn) {
    if (trusted && hadToAsk().get(ctx.cwd)) return true;
    if (saved) return saved.decision;
    // Only the terminal asks. Elsewhere "untrusted" may just mean that Pi could not.
    if (!trusted && ctx.mode === "tui") return false;
  }
  return (trusted && readConfig(ctx).global.defaultProjectTrust === "always") || undefined;
}

function trustFlag(): boolean | undefined {
  return parseArgs(process.argv.slice(2)).projectTrustOverride;
}

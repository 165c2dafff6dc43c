// What Pi loads, and lists at start-up under this folder's name.
// Pi exits when an extension fails to load, so whatever keeps us from running ends in `standDown`.
// Pi's packages are imported late, as an old Pi lacks some.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";

type Agent = typeof import("@earendil-works/pi-coding-agent");
type OnStart = (event: SessionStartEvent, ctx: ExtensionContext) => unknown;

const OLDEST_PI = { major: 1, minor: 6 };
const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");
/** Every release sets this as it installs itself. `root` says which copy did; 0.1.0 leaves it out. */
const PACKAGES = Symbol.for("pi-tbox-ink.packages");
const SAID = Symbol.for("pi-tbox-ink.said");

export default async function load(pi: ExtensionAPI): Promise<void> {
  const agent = await import("@earendil-works/pi-coding-agent").catch(() => undefined);
  const needs = `it needs Pi ${OLDEST_PI.major}.${OLDEST_PI.minor} or later, and this is`;
  if (agent && isTooOld(agent.VERSION)) return standDown(pi, `${needs} ${agent.VERSION}. Update Pi.`);
  // Before 0.74 Pi had another package name, so the import fails, or finds a checkout's own newer copy.
  if (!agent || !pi.getMcpServers) return standDown(pi, `${needs} an older one. Update Pi.`);

  const earlier: { root?: string } | undefined = Reflect.get(globalThis, PACKAGES);
  if (!earlier || earlier.root === ROOT || replacesGlobalCopy(agent)) return install(pi, agent);
  // Two copies that load with one tool or flag stop Pi. Whether Pi kept the other shows only once a session starts.
  pi.on("session_start", async (event, ctx) => {
    const rival = pi.getCommands().find(({ name, source }) => name === "tbox" && source === "extension");
    if (rival) return say(ctx, `The pi-tbox-ink in ${ROOT} is off: ${rival.sourceInfo.path} runs instead. Remove one.`);
    // Pi does not call a handler that is added during its event.
    const missed: OnStart[] = [];
    const on = (name: "session_start", handler: OnStart): unknown =>
      name === event.type ? missed.push(handler) : pi.on(name, handler as never);
    await install({ ...pi, on: on as ExtensionAPI["on"] }, agent);
    for (const handler of missed) await handler(event, ctx);
  });
}

async function install(pi: ExtensionAPI, agent: Agent): Promise<void> {
  const bundle = join(ROOT, "dist/index.mjs");
  let loaded: typeof import("../index.ts");
  try {
    // pnpm, and npm with `ignore-scripts`, install a git URL without running `prepare`.
    if (!existsSync(bundle)) await (await import(join(ROOT, "scripts/bundle.mjs"))).bundle();
    // Only a file that Pi compiles gets Pi's own packages, so this one hands them to the bundle.
    Reflect.set(globalThis, PACKAGES, {
      root: ROOT,
      "@earendil-works/pi-ai": await import("@earendil-works/pi-ai"),
      "@earendil-works/pi-coding-agent": agent,
      "@earendil-works/pi-tui": await import("@earendil-works/pi-tui"),
      typebox: await import("typebox"),
      "typebox/value": await import("typebox/value"),
    });
    loaded = await import(bundle);
  } catch (error) {
    const [cause] = String(error).split("\n");
    return standDown(pi, `it could not be built or loaded (${cause}). Install it again, or run \`npm ci\` in ${ROOT}`);
  }
  loaded.install(pi);
}

/** Pi loads a global package before it asks about trust, and drops it if the project has the same one. */
function replacesGlobalCopy({ CONFIG_DIR_NAME, getAgentDir }: Agent): boolean {
  const place = relative(resolve(CONFIG_DIR_NAME), ROOT);
  // pnpm links a package to a folder that bears its version.
  const twin = /^npm[\\/]/.test(place) ? "npm/node_modules/pi-tbox-ink" : /^git[\\/]/.test(place) && place;
  return twin !== false && existsSync(join(getAgentDir(), twin));
}

function isTooOld(version: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major < OLDEST_PI.major || (major === OLDEST_PI.major && minor < OLDEST_PI.minor);
}

function standDown(pi: ExtensionAPI, reason: string): void {
  pi.on("session_start", (_event, ctx) => say(ctx, `pi-tbox-ink is off: ${reason}`));
}

/** On stderr only once: a subagent inside this process would write over its parent's screen. */
function say({ hasUI, ui }: ExtensionContext, message: string): void {
  if (hasUI) ui.notify(message, "warning");
  else if (!Reflect.has(globalThis, SAID)) console.error(message);
  Reflect.set(globalThis, SAID, true);
}

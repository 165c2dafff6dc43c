// What Pi loads, and lists at start-up under this folder's name.
// Pi's packages are imported late: an old Pi lacks some, and it exits when an extension fails to load.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const OLDEST_PI = { major: 1, minor: 6 };

export default async function load(pi: ExtensionAPI): Promise<void> {
  const agent = await import("@earendil-works/pi-coding-agent").catch(() => undefined);
  if (agent && isTooOld(agent.VERSION)) return standDown(pi, agent.VERSION);
  // Before 0.74 Pi had another package name, so the import fails, or finds a checkout's own newer copy.
  if (!agent || !pi.getMcpServers) return standDown(pi, "an older one");

  const bundle = fileURLToPath(new URL("../../dist/index.mjs", import.meta.url));
  if (!existsSync(bundle)) {
    const root = fileURLToPath(new URL("../..", import.meta.url));
    throw new Error(`pi-tbox-ink is not built. Run \`npm ci\` (or \`npm run build\`) in ${root}`);
  }
  // Only a file that Pi compiles gets Pi's own packages, so this one hands them to the bundle.
  Reflect.set(globalThis, Symbol.for("pi-tbox-ink.packages"), {
    "@earendil-works/pi-ai": await import("@earendil-works/pi-ai"),
    "@earendil-works/pi-coding-agent": agent,
    "@earendil-works/pi-tui": await import("@earendil-works/pi-tui"),
    typebox: await import("typebox"),
    "typebox/value": await import("typebox/value"),
  });
  const { install }: typeof import("../index.ts") = await import(bundle);
  install(pi);
}

function isTooOld(version: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major < OLDEST_PI.major || (major === OLDEST_PI.major && minor < OLDEST_PI.minor);
}

function standDown(pi: ExtensionAPI, version: string): void {
  const message = `pi-tbox-ink is off: it needs Pi ${OLDEST_PI.major}.${OLDEST_PI.minor} or later, and this is ${version}. Update Pi.`;
  pi.on("session_start", (_event, { hasUI, ui }) => (hasUI ? ui.notify(message, "warning") : console.error(message)));
}

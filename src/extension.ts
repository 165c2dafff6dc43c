import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as ai from "@earendil-works/pi-ai";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import * as typebox from "typebox";
import * as typeboxValue from "typebox/value";

/** What Pi loads. Only a file that Pi compiles gets Pi's own packages, so this one hands them to the bundle. */
export default async function load(pi: agent.ExtensionAPI): Promise<void> {
  const bundle = fileURLToPath(new URL("../dist/index.mjs", import.meta.url));
  if (!existsSync(bundle)) {
    const root = fileURLToPath(new URL("..", import.meta.url));
    throw new Error(`pi-tbox-ink is not built. Run \`npm ci\` (or \`npm run build\`) in ${root}`);
  }
  Reflect.set(globalThis, Symbol.for("pi-tbox-ink.packages"), {
    "@earendil-works/pi-ai": ai,
    "@earendil-works/pi-coding-agent": agent,
    "@earendil-works/pi-tui": tui,
    typebox,
    "typebox/value": typeboxValue,
  });
  const { install }: typeof import("./index.ts") = await import(bundle);
  install(pi);
}

import { join } from "node:path";
import { createSandbox } from "../support/harness.ts";
import { PACKAGE_DIR } from "../support/sandbox.ts";

export const WORKAROUNDS = join(PACKAGE_DIR, "src/pi/workarounds");

/** A sandbox without our extension, so that a test sees Pi and its own probes alone. */
export const barePi = (options) => createSandbox({ ...options, bare: true });

/** The line that gives a probe a workaround's own code. */
export const importing = (names, file) => `import { ${names} } from ${JSON.stringify(join(WORKAROUNDS, file))};\n`;

/** An extension that lists each event in `globalThis.heard`. The names are the running Pi's, so a new one counts. */
export const LISTENER = String.raw`import { readFileSync } from "node:fs";
import { getPackageDir } from "@earendil-works/pi-coding-agent";
export default function (pi) {
  const types = readFileSync(getPackageDir() + "/dist/core/extensions/types.d.ts", "utf8");
  globalThis.heard = [];
  for (const [, name] of types.matchAll(/\bon\(\s*event: "([^"]+)"/g)) pi.on(name, () => void heard.push(name));
}`;

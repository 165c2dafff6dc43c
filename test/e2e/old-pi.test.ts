import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import oldest from "../oldest-pi/package.json" with { type: "json" };
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PI_DIR } from "../support/sandbox.ts";

// What we say that we need is what check:oldest-pi runs.
const NEEDED = oldest.dependencies["@earendil-works/pi-coding-agent"].replace(/\.0$/, "");

test.for([
  { version: "0.99.1", tooOld: true },
  { version: "1.5.2", tooOld: true },
  { version: "2.0.0-beta.1", tooOld: false },
])("a Pi that reports $version is too old: $tooOld", async ({ version, tooOld }) => {
  const sandbox = await createSandbox({
    settings: { toolsetDefaults: { "toolset-state:tbox.ext@web": { enabled: false } } },
    extensions: { web: toolsExtension(["search"]) },
  });
  // Pi reads its version from the package.json in PI_PACKAGE_DIR.
  sandbox.write("../pi/package.json", { ...JSON.parse(readFileSync(join(PI_DIR, "package.json"), "utf8")), version });
  symlinkSync(join(PI_DIR, "dist"), join(sandbox.root, "pi/dist"));

  const { code, stderr, requests } = await sandbox.print("hi", { env: { PI_PACKAGE_DIR: join(sandbox.root, "pi") } });

  const line = `pi-tbox-ink is off: it needs Pi ${NEEDED} or later, and this is ${version}. Update Pi.\n`;
  expect({ code, stderr }).toEqual({ code: 0, stderr: tooOld ? line : "" });
  expect(requests[0].tools.includes("search")).toBe(tooOld);
});

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_DIR, Sandbox } from "../../test/support/sandbox.ts";
import { serveCheckout } from "./git-server.ts";
import { doMainJob, NEW_USER } from "./main-job.ts";
import { packTarball } from "./tarball.ts";

/** The only variables of the user's that reach `pi install`: those that npm needs to find its registry. */
const REGISTRY_VARIABLE =
  /^(npm_config_(userconfig|globalconfig|cache|registry)|(https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

/** Brings the package to a scratch Pi in each way that users can, and does the main job with it. */
export async function checkInstall(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "tbox-install-"));
  try {
    const tarball = await packTarball(PACKAGE_DIR, scratch);
    await asNewUser("pi install of the tarball", (sandbox) => install(sandbox, `npm:pi-tbox-ink@file:${tarball}`));
    const git = await serveCheckout(PACKAGE_DIR, join(scratch, "repository"));
    await asNewUser("pi install of a git URL", (sandbox) => install(sandbox, git.url)).finally(git.close);
    await asNewUser("pi install of the checkout", (sandbox) => install(sandbox, PACKAGE_DIR));
    await asNewUser("pi -e with the checkout", (sandbox) => doMainJob(sandbox, ["-e", PACKAGE_DIR]));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function asNewUser(title: string, check: (sandbox: Sandbox) => Promise<void>): Promise<void> {
  const sandbox = await Sandbox.open(NEW_USER);
  try {
    await check(sandbox);
    console.log(`ok  ${title}`);
  } catch (cause) {
    throw new Error(`${title} failed`, { cause });
  } finally {
    await sandbox.dispose();
  }
}

async function install(sandbox: Sandbox, source: string): Promise<void> {
  const registry = Object.entries(process.env).filter(([name]) => REGISTRY_VARIABLE.test(name));
  const env = { ...Object.fromEntries(registry), npm_config_prefer_offline: "true" };
  const { code, stdout, stderr } = await sandbox.run(["install", source], { env });
  assert.equal(code, 0, stdout + stderr);
  await doMainJob(sandbox, []);
}

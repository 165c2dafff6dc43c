import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PipedProcess } from "../support/launch.ts";
import { PACKAGE_DIR, PI_DIR } from "../support/sandbox.ts";
import { BUILT_INS } from "../support/toolbox.ts";

const DELEGATE = join(PACKAGE_DIR, "test/support/fixtures/delegate.ts");
const installed = (settings = {}) =>
  createSandbox({
    bare: true,
    extensions: { lens: toolsExtension(["zoom"]) },
    settings: {
      packages: [PACKAGE_DIR],
      extensions: [DELEGATE],
      toolsetDefaults: { "toolset-state:tbox.ext@lens": { enabled: false } },
      ...settings,
    },
  });

test("a Pi is a subagent, and says so, only while the Pi that it inherited from lives", async () => {
  const sandbox = await installed();
  const parent = await sandbox.rpc();
  const env = { PI_TOOLMASKING_DEFER: await parent.evaluate("process.env.PI_TOOLMASKING_DEFER") };
  const child = await sandbox.terminal({ env });
  await child.waitFor("○ tbox subagent");
  await parent.close();

  const orphan = await sandbox.rpc([], { env });
  expect((await orphan.prompt())[0].tools).toEqual(BUILT_INS);
  expect(await orphan.evaluate("process.env.PI_TOOLMASKING_DEFER === String(process.pid)")).toBe(true);
  const { requests } = await sandbox.print("hi", { env: { PI_TOOLMASKING_DEFER: "true" } });
  expect(requests[0].tools).toEqual(BUILT_INS);
});

test("a subagent inside its parent's process gets what it asks for, and the parent goes on governing", async () => {
  const sandbox = await installed();
  const pi = await sandbox.rpc();
  for (const next of [() => pi.reload(), () => pi.newSession()]) {
    sandbox.model.reply({ tool: "zoom" });
    await pi.command("/delegate");
    expect(sandbox.model.last).toMatchObject({ tools: ["read", "zoom"], toolResults: [{ text: "zoom ran" }] });
    await next();
    expect((await pi.prompt())[0].tools).toEqual(BUILT_INS);
  }
  expect(pi.errors()).toEqual([]);

  const renew = `pi.registerCommand("renew", { handler: (_line, ctx) => ctx.newSession() });`;
  sandbox.addExtension("renew", toolsExtension([], renew));
  const { requests } = await sandbox.print(["/delegate", "/renew", "hi", "/delegate"]);
  expect(requests.map(({ tools }) => tools.includes("zoom"))).toEqual([true, false, true]);
});

test("the settings policy governs a subagent inside the process too", async () => {
  const sandbox = await installed({ piToolMasking: { childPolicy: "settings" } });
  expect((await sandbox.print("/delegate")).requests[0].tools).toEqual(["read"]);
});

test("the sessions of a program that embeds Pi are not each other's subagents", async () => {
  const sandbox = await installed();
  const sdk = JSON.stringify(join(PI_DIR, "dist/index.js"));
  const host = `const { createAgentSession } = await import(${sdk});
    for (const prompt of ["one", "two"]) {
      const { session } = await createAgentSession();
      await session.bindExtensions({});
      await session.prompt(prompt);
    }
    process.exit();`;
  const run = new PipedProcess({ ...sandbox.launch([]), args: [sandbox.write("../host.mjs", host)] });
  expect(await run.exited, run.stderr).toBe(0);
  expect(sandbox.model.requests.map(({ tools }) => tools)).toEqual([BUILT_INS, BUILT_INS]);
});

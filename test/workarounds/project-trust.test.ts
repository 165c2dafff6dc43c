import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi } from "./probe.ts";

test("Pi trusts a project with nothing to ask about, and saves a yes by itself after the reload's session_start", async () => {
  const probe = toolsExtension(
    [],
    `pi.on("session_start", (_event, ctx) => {
      const isSaved = process.getBuiltinModule("node:fs").existsSync(process.env.PI_CODING_AGENT_DIR + "/trust.json");
      record("trust", { trusted: ctx.isProjectTrusted(), isSaved });
    });`,
  );
  const sandbox = await barePi({ extensions: { probe } });
  const pi = await sandbox.terminal({ cols: 160 });
  sandbox.write(".pi/settings.json", {});
  expect(existsSync(join(sandbox.agentDir, "trust.json"))).toBe(false);
  pi.submit("/reload");
  await pi.waitFor("saved project trust");
  expect(sandbox.journal("trust")).toEqual(Array(2).fill({ trusted: true, isSaved: false }));
  expect(sandbox.readJson("../agent/trust.json")).toEqual({ [sandbox.projectDir]: true });
});

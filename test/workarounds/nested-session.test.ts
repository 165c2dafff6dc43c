import { join } from "node:path";
import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { PACKAGE_DIR } from "../support/sandbox.ts";
import { barePi, importing } from "./probe.ts";

const probe =
  importing("watchNesting", "nested-session.ts") +
  toolsExtension(
    [],
    `let isRunning = false;
    const isNested = watchNesting(() => isRunning);
    pi.on("session_start", (event, ctx) => {
      isRunning = true;
      record("start", { event, mode: ctx.mode, keys: Object.keys(ctx), isNested: isNested(ctx) });
    });
    pi.on("session_shutdown", () => { isRunning = false; });
    pi.registerCommand("again", { handler: (line, ctx) => (line === "new" ? ctx.newSession() : ctx.reload()) });`,
  );

test("still needed and still works: a subagent starts as Pi's own session does, but loads while that runs", async () => {
  const settings = { extensions: [join(PACKAGE_DIR, "test/support/fixtures/delegate.ts")] };
  const sandbox = await barePi({ extensions: { probe }, settings });
  await sandbox.print(["/delegate", "/again new", "/again reload", "/delegate"]);

  const starts = sandbox.journal("start");
  expect(starts[1]).toEqual({ ...starts[0], isNested: true });
  expect(starts.map(({ isNested }) => isNested)).toEqual([false, true, false, false, true]);
});

import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const eager = toolsExtension(
  [],
  `let settle;
  pi.on("agent_end", () => settle?.());
  pi.on("session_start", () => new Promise((resolve) => { settle = resolve; pi.sendUserMessage("early"); }));`,
);
const late =
  importing("expectedStart, noteShutdown", "start-reason.ts") +
  toolsExtension(
    [],
    `pi.on("agent_start", () => record("order", "run, expecting " + expectedStart().reason));
    pi.on("session_start", ({ reason }) => record("order", reason));
    pi.on("session_shutdown", noteShutdown);`,
  );

test("still needed and still works: a run can come before session_start, whose reason is the last shutdown's", async () => {
  const sandbox = await barePi({ extensionsBefore: { eager }, extensions: { late } });
  const pi = await sandbox.rpc();
  await pi.reload();
  await pi.newSession();
  const order = ["startup", "reload", "new"].flatMap((reason) => [`run, expecting ${reason}`, reason]);
  expect(sandbox.journal("order").slice(0, order.length)).toEqual(order);
});

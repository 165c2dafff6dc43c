import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi } from "./probe.ts";

const probe = toolsExtension(
  [],
  `pi.registerCommand("nothing", { handler() {} });
  pi.registerCommand("bracket", { handler(_line, { sessionManager }) {
    const { role, content, timestamp } = sessionManager.buildSessionProjection().messages.at(-1);
    record("last", { role, content, isOld: timestamp < performance.timeOrigin });
    const write = process.stdout._write.bind(process.stdout);
    process.stdout._write = (chunk, encoding, done) => write(chunk.length ? "[" + chunk + "]" : chunk, encoding, done);
  } });`,
);

test("still needed and still works: a resumed session's old answer is printed, in one stdout._write", async () => {
  const sandbox = await barePi({ extensions: { probe } });
  sandbox.model.reply("Old\nanswer");
  await sandbox.print("hi");

  expect(await sandbox.print(["--continue", "/nothing"])).toMatchObject({ stdout: "Old\nanswer\n", requests: [] });

  expect((await sandbox.print(["--continue", "/bracket"])).stdout).toBe("[Old\nanswer\n]");
  expect(sandbox.journal("last")).toMatchObject([
    { role: "assistant", content: [{ type: "text", text: "Old\nanswer" }], isOld: true },
  ]);
});

test("still needed: a resumed session's old error is printed, and is the exit code", async () => {
  const sandbox = await barePi({ extensions: { probe } });
  sandbox.model.reply({ status: 400, message: "Out of credit" });
  const { stderr } = await sandbox.print("hi");

  expect(await sandbox.print(["--continue", "/nothing"])).toMatchObject({ code: 1, stderr, requests: [] });
});

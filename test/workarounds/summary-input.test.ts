import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi } from "./probe.ts";

test("Pi summarises stored results cut to 2,000 characters, unless its preparation is edited", async () => {
  const editor = toolsExtension(
    [{ name: "dump", result: "§".repeat(5_000) }],
    `pi.on("context", ({ messages }) => ({ messages: messages.slice(-1) }));
    pi.on("session_before_compact", ({ preparation }) => {
      for (const key of globalThis.edits ? ["messagesToSummarize", "turnPrefixMessages"] : [])
        preparation[key] = preparation[key].map((message) => (message.role === "toolResult" ? { ...message, content: [{ type: "text", text: "§" }] } : message));
    });`,
  );
  const sandbox = await barePi({ extensions: { editor } });
  const pi = await sandbox.rpc();
  const summarised = async () => {
    sandbox.model.reply({ tool: "dump" });
    await pi.prompt();
    await pi.prompt();
    const seen = sandbox.model.requests.length;
    await pi.compact();
    return (
      sandbox.model.requests
        .slice(seen)
        .map(({ raw }) => raw)
        .join("")
        .split("§").length - 1
    );
  };
  expect(await summarised()).toBe(2_000);
  await pi.evaluate("globalThis.edits = true");
  expect(await summarised()).toBe(1);
});

import { expect, test } from "vitest";
import { sessionFile } from "../bench/session.ts";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const probe =
  importing("isMerged", "merged-messages.ts") +
  toolsExtension(
    [],
    `pi.on("context", ({ messages }) => (globalThis.copies ? { messages: structuredClone(messages) } : undefined));
    pi.on("context_with_system", ({ messages }) => record("request", {
      count: messages.filter(({ role }) => role === "system").length,
      merged: isMerged(messages) ?? "unknown",
    }));`,
  );

test("still needed and still works: only the order of its keys tells a merged system message", async () => {
  const sandbox = await barePi({ extensions: { probe } });
  const pi = await sandbox.rpc();
  await pi.prompt();
  await pi.evaluate("globalThis.copies = true");
  await pi.prompt();
  await pi.evaluate("globalThis.copies = false");
  await pi.compact();
  await pi.prompt();
  await pi.setActiveTools(["read"]);
  await pi.prompt();

  expect(sandbox.journal("request")).toEqual([
    { count: 1, merged: false },
    { count: 1, merged: true },
    { count: 1, merged: "unknown" },
    { count: 2, merged: false },
  ]);
});

test("a merged message comes first, also in a session that began with no system message", async () => {
  const sandbox = await barePi({ extensions: { probe } });
  const session = sandbox.write("session.jsonl", sessionFile(sandbox.projectDir, 8, false));
  const pi = await sandbox.rpc(["--session", session]);
  await pi.prompt();
  await pi.evaluate("globalThis.copies = true");
  await pi.prompt();

  expect(sandbox.journal("request").map(({ merged }) => merged)).toEqual([false, true]);
});

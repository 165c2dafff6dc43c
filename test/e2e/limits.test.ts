import { expect, test } from "vitest";
import { LIMITS } from "../../src/policy/limits.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";

const refusal = (words) => ({ level: "error", text: expect.stringContaining(words) });

test("a file, a query or a command past its limit is refused, and nothing changes", async () => {
  const groups = `{ "padding": "${"x".repeat(LIMITS.fileBytes)}" }`;
  const sandbox = await createSandbox({
    extensions: { lens: toolsExtension(["zoom"]) },
    files: { "../agent/pi-tbox/groups.json": groups },
  });
  const pi = await sandbox.rpc();
  const before = await pi.entries();
  const query = "q".repeat(LIMITS.queryChars + 1);

  expect(await pi.command("/tbox group research add +lens")).toMatchObject(
    refusal("groups.json: it is over the limit of 8 MiB"),
  );
  expect(await pi.command(`/tbox tool ${query}* off`)).toMatchObject(refusal("at most 2,000 characters"));
  expect(await pi.command(`/blackbox ${query}`)).toMatchObject(refusal("at most 2,000 characters"));
  expect(await pi.command(`/blackbox mark ${"m".repeat(LIMITS.commandChars)}`)).toMatchObject(
    refusal("limit of 100,000 characters"),
  );
  expect(await pi.entries()).toEqual(before);
  expect(sandbox.read("../agent/pi-tbox/groups.json") === groups).toBe(true);
});

test("past the limit on tools, commands are refused and off stays off", async () => {
  const many = toolsExtension(Array.from({ length: LIMITS.tools }, (_, index) => `tool_${index}`));
  const settings = { toolsetDefaults: { "toolset-state:tbox.ext@many": { enabled: false } } };
  const { stderr, code, requests } = await (await createSandbox({ extensions: { many }, settings })).print([
    "/tbox list",
    "hi",
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("over the limit of 20,000")]);
  expect(requests[0].tools).toEqual(["read", "bash", "edit", "write"]);
});

test("a schema past the depth limit is sent whole, and every report still works", async () => {
  let parameters = { type: "string" };
  for (let depth = 0; depth <= LIMITS.schemaDepth; depth++)
    parameters = { type: "object", properties: { inner: parameters } };
  parameters.$defs = { unused: { type: "null" } };
  const sandbox = await createSandbox({
    extensions: { deep: toolsExtension([{ name: "dig", parameters }]) },
    settings: { tbox: { slim: true } },
  });
  const { stdout, code, requests } = await sandbox.print(["/tbox list", "/tbox chars", "hi"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("tbox.ext@deep")]);
  expect(requests[0].declarations.at(-1).parameters).toEqual(parameters);
});

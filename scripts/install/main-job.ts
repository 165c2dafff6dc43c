import assert from "node:assert/strict";
import { toolsExtension } from "../../test/support/fixtures/extensions.ts";
import { fixtureServer } from "../../test/support/fixtures/mcp.ts";
import type { Sandbox, SandboxOptions } from "../../test/support/sandbox.ts";

/** A user's Pi before our package comes: one extension and one MCP server. */
export const NEW_USER: SandboxOptions = {
  bare: true,
  extensions: { web: toolsExtension(["web_search"]) },
  mcp: { wiki: fixtureServer("wiki", ["find"]) },
};

const OPTIONAL_TOOLS = ["web_search", "mcp__wiki__find"];

/** See the tools, switch them off by command and on the screen, and check what the model receives. */
export async function doMainJob(sandbox: Sandbox, args: string[]): Promise<void> {
  const optionalToolsSent = (): string[] => OPTIONAL_TOOLS.filter((name) => sandbox.model.last.raw.includes(name));

  const listed = await sandbox.print([...args, "/tbox list", "hi"]);
  assert.deepEqual({ code: listed.code, stderr: listed.stderr }, { code: 0, stderr: "" });
  assert.match(listed.stdout, /tbox\.ext@web[\s\S]*tbox\.mcp@wiki/);
  assert.deepEqual(optionalToolsSent(), OPTIONAL_TOOLS);

  await sandbox.print([...args, "/tbox +wiki off", "hi"]);
  assert.deepEqual(optionalToolsSent(), ["web_search"]);

  const pi = await sandbox.terminal({ args });
  pi.submit("/tbox");
  await pi.waitFor("[Tools]");
  pi.type("web");
  await pi.waitFor(/→.*web/);
  pi.press("enter");
  await pi.waitFor(/→.*○ web/);
  // The first clears the search.
  pi.press("escape");
  await pi.waitFor("type to search");
  pi.press("escape");
  await pi.waitFor("1 masked");
  sandbox.model.reply("Received");
  pi.submit("hi");
  await pi.waitFor("Received");
  assert.deepEqual(optionalToolsSent(), ["mcp__wiki__find"]);
}

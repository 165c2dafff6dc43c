import { join } from "node:path";
import { expect } from "vitest";
import { filler } from "../bench/workload.ts";
import { createSandbox, fixtureServer } from "../support/harness.ts";
import { PACKAGE_DIR } from "../support/sandbox.ts";
import manifest from "./package.json" with { type: "json" };
import { searchServer } from "./search-server.ts";

export const NEIGHBOURS = Object.keys(manifest.dependencies).map((name) =>
  join(import.meta.dirname, "node_modules", name),
);
export const PAGE = filler(8_000, 1);

// pi-subagents names an extension after the folder of its entry file, which for pi-web-access is "dist".
const SCOUT = `---
description: Looks things up
tools: "read, ext:dist/web_search, ext:pi-mcp-adapter/wiki_page"
run_in_background: false
---
You are the scout.
`;

/** Installs the neighbours and then us, as packages, which is how a subagent comes to load us too. */
export async function besideNeighbours({ settings = {}, model = {} } = {}) {
  const search = await searchServer();
  const mcpServers = {
    wiki: fixtureServer("wiki", [{ name: "page", result: PAGE }, "wipe"], { exposure: undefined, directTools: true }),
    vault: fixtureServer("vault", ["list", "burn"], { exposure: undefined }),
  };
  const sandbox = await createSandbox({
    bare: true,
    model,
    settings: { packages: [...NEIGHBOURS, PACKAGE_DIR], ...settings },
    files: {
      // Only the adapter reads this one: Pi would start the servers of its own mcp.json too.
      "../home/.config/mcp/mcp.json": { mcpServers },
      // With a provider named, pi-web-access falls back to no other. Its tools that fetch pages are never called.
      "../agent/web-search.json": { provider: "searxng", searxngBaseUrl: search.url, workflow: "none" },
      "../agent/agents/scout.md": SCOUT,
    },
  });
  const pi = await sandbox.rpc();
  for (const tool of ["wiki_page", "mcp__vault"]) await pi.waitForTool(tool);

  /** Runs `/tbox` commands, none of which may be refused. */
  const tbox = async (...lines) => {
    for (const line of lines) {
      const { level, text } = await pi.command(`/tbox ${line}`);
      expect(level, text).not.toBe("error");
    }
  };
  /** One prompt in which the model makes these calls in turn. */
  const run = (...calls) => {
    sandbox.model.reply(...calls);
    return pi.prompt();
  };
  /** What has really reached an MCP server or the search engine. */
  const reached = () => [
    ...sandbox.calls().map(({ server, tool }) => `${server}_${tool}`),
    ...search.queries.map((query) => `search ${query}`),
  ];
  return { sandbox, pi, tbox, run, reached };
}

import { expect, test } from "vitest";
import { fixtureServer, toolsExtension, until } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

const asker =
  importing("askResourceServers", "resource-servers.ts") +
  toolsExtension(
    [],
    `pi.registerTool({
      name: "ask", label: "ask", description: "ask", parameters: { type: "object", properties: {} }, execute: async () => ({ content: [] }),
      prepareLoadout: (loadout) => void askResourceServers(loadout).then((names) => record("servers", names ?? [])),
    });`,
  );

test("still needed and still works: no tool tells which servers have resources, and the resource tool's error does", async () => {
  const mcp = {
    "a-docs": fixtureServer("a-docs", ["t"], { resources: ["docs://intro"] }),
    b: fixtureServer("b", ["t"]),
  };
  const sandbox = await barePi({ extensions: { asker }, mcp });
  const pi = await sandbox.rpc();
  for (const name of ["mcp__a_docs__t", "mcp__b__t"]) await pi.waitForTool(name);

  const tools = await pi.allTools();
  const fieldsOf = (server) => {
    const { name, namespace, description, ...rest } = tools.find((tool) => tool.name === `mcp__${server}__t`);
    return [rest, Object.keys(namespace)];
  };
  expect(fieldsOf("a_docs")).toEqual(fieldsOf("b"));
  expect(JSON.stringify(tools.find(({ name }) => name === "read_mcp_resource"))).not.toContain("a-docs");
  await until(() => sandbox.journal("servers").at(-1)?.length);
  expect(sandbox.journal("servers").at(-1)).toEqual(["a-docs"]);
  expect(sandbox.calls()).toEqual([]);
});

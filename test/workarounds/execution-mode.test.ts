import { expect, test } from "vitest";
import { toolsExtension } from "../support/harness.ts";
import { barePi, importing } from "./probe.ts";

/** The order in which the calls of one reply end: a proxy's of a slow sequential tool, then a quick one. */
async function endings(prepareLoadout) {
  const code = `const tool = (name, more) => pi.registerTool({ name, label: name, description: name, parameters: { type: "object" }, ...more });
    tool("slow", { executionMode: "sequential", async execute() {
      await new Promise(setImmediate);
      record("call", { tool: "slow" });
      return { content: [] };
    } });
    tool("proxy", { prepareLoadout: ${prepareLoadout}, execute: async (...args) => (await args[4].executeTool("slow", {})).result });`;
  const probe = importing("inheritExecutionMode", "execution-mode.ts") + toolsExtension(["quick"], code);
  const sandbox = await barePi({ extensions: { probe } });
  sandbox.model.reply([{ tool: "proxy" }, { tool: "quick" }]);
  await sandbox.print("hi");
  return sandbox.calls().map(({ tool }) => tool);
}

test("still needed: a sequential tool that another tool calls does not hold back the reply's other calls", async () => {
  expect(await endings("undefined")).toEqual(["quick", "slow"]);
});

test("still works: Pi goes by the mode of the loadout's own objects", async () => {
  expect(await endings(`(loadout) => inheritExecutionMode(loadout, "proxy", new Set(["slow"]))`)).toEqual([
    "slow",
    "quick",
  ]);
});

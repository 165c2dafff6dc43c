import { dirname } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { historyIn } from "../support/history.ts";
import { BUILT_INS, onDemand, readOnly, toolbox } from "../support/toolbox.ts";

test("a script's calls after the 256th renew a loan, and count in Blackbox and suggest", async () => {
  const sandbox = await createSandbox({
    settings: { ...onDemand("tbox.ext@lens"), defaultTools: [...BUILT_INS, "codemode"] },
    extensions: { lens: toolsExtension([readOnly("zoom", "Zooms.")]), clock: toolsExtension(["tick"]) },
  });
  const pi = await sandbox.rpc();
  const report = async (line) => JSON.parse((await pi.command(`${line} --json`)).text);
  sandbox.model.reply(toolbox({ action: "activate", tools: ["zoom"], reason: "To look" }));
  await pi.prompt();
  const [fresh] = (await report("/toolbox")).loans;

  const code = `for (let at = 0; at < 299; at++) await tools.tick({}); await tools.zoom({ input: "far" });`;
  sandbox.model.reply({ tool: "codemode", args: { code } });
  await pi.prompt();

  expect.soft((await report("/toolbox")).loans).toEqual([{ ...fresh, tool: "zoom" }]);
  const [script] = (await report("/blackbox text tool:codemode")).records;
  expect.soft(script.calls.map(({ tool }) => tool)).toEqual([...Array(299).fill("tick"), "zoom"]);
  const file = await pi.sessionFile();
  const { statements } = await historyIn(dirname(file));
  expect(statements[0].pages[0].calls).toEqual({ toolbox: 1, codemode: 1, tick: 299, zoom: 1 });
});

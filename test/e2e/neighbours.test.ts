import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { resultOf, use } from "../support/toolbox.ts";

const dropping = (command, tool) =>
  `pi.registerCommand("${command}", { handler: () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "${tool}")) });`;

test("an owner is known under any path, and a sibling in its package is not the owner", async () => {
  const native = `export default function (pi) {
    pi.registerTool({ name: "nap", description: "Naps", parameters: { type: "object" } });
    ${dropping("nap", "nap")}
  }`;
  const sandbox = await createSandbox({
    settings: { packages: ["./kit"], extensions: ["./José (old)/my nap.mjs"] },
    files: {
      "../agent/José (old)/my nap.mjs": native,
      "../agent/kit/extensions/lens.ts": `import { add } from "../lib.ts";\n${toolsExtension(["zoom", "pan"], "add(pi);")}`,
      "../agent/kit/lib.ts": `export function add(pi) { ${dropping("rest", "pan")} }`,
      "../agent/kit/extensions/plan.ts": toolsExtension([], dropping("plan", "zoom")),
    },
  });
  const pi = await sandbox.rpc();
  for (const command of ["/nap", "/rest", "/plan"]) await pi.command(command);
  expect((await pi.command("/tbox sync")).text).toMatch(/^Restored: zoom\n/);
});

test("definitions that Pi takes in spite of its types break no command", async () => {
  const odd = toolsExtension([
    { name: "terse", promptGuidelines: "Be brief." },
    { name: "blank", description: null, promptGuidelines: null },
    { name: "filed", namespace: { name: 7 } },
  ]);
  const mute = toolsExtension([], `pi.registerTool({ name: "mute", parameters: { type: "object" } });`);
  const sandbox = await createSandbox({ extensions: { odd, mute } });
  const pi = await sandbox.rpc();
  for (const line of ["list", "chars", "status", "why terse", "why mute", "+odd off", "all auto"])
    expect(await pi.command(`/tbox ${line}`), line).not.toMatchObject({ level: "error" });

  const requests = await use(sandbox, pi, { action: "search", query: "mute" }, { action: "search", query: "blank" });
  expect(requests.slice(1).map(resultOf)).toEqual([
    expect.stringContaining("mute ("),
    expect.stringContaining("blank ("),
  ]);
  expect(pi.errors()).toEqual([]);
});

test("the slot follows forty tools that register in one tick", async () => {
  const burst = `pi.registerCommand("burst", { async handler() {
    for (let at = 0; at < 40; at++) await registerTools(pi, ["late" + at]);
  } });`;
  const pi = await (await createSandbox({ extensions: { many: toolsExtension(["early"], burst) } })).rpc();
  await pi.command("/tbox +many off");
  await pi.waitForStatus("1 masked");
  await pi.command("/burst");
  await pi.waitForStatus("41 masked");
});

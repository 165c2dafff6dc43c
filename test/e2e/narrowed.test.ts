import { expect, test } from "vitest";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension } from "../support/harness.ts";
import { readOnly, resultOf, use } from "../support/toolbox.ts";

const toolsets = [
  { id: "web", tools: [readOnly("web_get"), readOnly("web_post")], names: ["web_absent"] },
  { id: "learn", requires: ["web"], tools: ["learn"] },
];
const extensions = { portal: maskingExtension({ version: 2, toolsets }), lens: toolsExtension(["lens_a", "lens_b"]) };

test("a toolset that --exclude-tools narrows does not look whole", async () => {
  const mcp = { srv: fixtureServer("srv", ["keep", "drop"]), whole: fixtureServer("whole", ["one"]) };
  const sandbox = await createSandbox({ extensions, mcp });
  const pi = await sandbox.rpc(["--exclude-tools", "web_post,mcp__srv__drop,lens_b"]);
  for (const tool of ["mcp__srv__keep", "mcp__whole__one"]) await pi.waitForTool(tool);
  const listing = JSON.parse((await pi.command("/tbox list --json")).text);
  const narrowed = listing.toolsets.filter(({ partial }) => partial).map(({ id, excluded }) => [id, excluded]);
  expect(narrowed).toEqual([
    ["tbox.mcp@srv", ["mcp__srv__drop"]],
    ["web", ["web_post"]],
  ]);
  // Pi does not say whose lens_b was.
  expect((await pi.command("/tbox list")).text).toMatch(/--exclude-tools keeps out lens_b/);
  expect((await pi.command("/tbox +lens on")).text).toMatch(/--exclude-tools keeps out lens_b/);
  expect((await pi.command("/tbox +srv on")).text).toContain("mcp__srv__drop");
  expect((await pi.command("/tbox +whole on")).text).toBe("whole is already on.");
});

test("nor does one that --tools narrows", async () => {
  const pi = await (await createSandbox({ extensions })).rpc(["--tools", "read,lens_a"]);
  for (const command of ["list", "+lens on"])
    expect((await pi.command(`/tbox ${command}`)).text).toMatch(/--tools keeps out every tool/);
});

test("on says that a requirement stays on demand, and a loan names the members that it lacks", async () => {
  const sandbox = await createSandbox({ extensions });
  const pi = await sandbox.rpc();
  await pi.command("/tbox all auto");
  expect((await pi.command("/tbox +learn on")).text).toContain("Required, and still on demand: web");
  const requests = await use(sandbox, pi, { action: "activate", toolsets: ["web"] });
  expect(resultOf(requests[1])).toMatch(/Left out, as Pi has not registered them: web_absent/);
});

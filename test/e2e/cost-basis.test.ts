import { expect, test } from "vitest";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";

const web = toolsExtension(["web_get"]);
const json = async (pi, command) => JSON.parse((await pi.command(`/tbox ${command} --json`)).text);

test("under a virtual model, prices and the cache are those of the model that answered", async () => {
  const router = toolsExtension(
    [],
    `pi.registerVirtualModel({ provider: "router", id: "auto", name: "Auto",
      route: (_request, ctx) => ({ model: ctx.modelRegistry.find("local", "recorder"), thinkingLevel: "off" }) });`,
  );
  const sandbox = await createSandbox({ model: { cost: { input: 4, cacheRead: 0.4 } }, extensions: { web, router } });
  const pi = await sandbox.rpc(["--model", "router/auto"]);
  await pi.prompt();
  expect(await pi.evaluate("ctx.model.id")).toBe("auto");
  expect((await pi.command("/tbox +web off")).text).toMatch(/re-bills .* tokens \(\$0\.00\d+\)/);
  const { total } = await json(pi, "chars");
  expect(total.price).toBeCloseTo(total.tokens * 4e-6, 10);
});

test("a long conversation is priced at its tier", async () => {
  const tier = (inputTokensAbove, input) => ({
    inputTokensAbove,
    input,
    output: 0,
    cacheRead: input / 10,
    cacheWrite: 0,
  });
  const cost = { input: 1, tiers: [tier(100_000, 99), tier(10_000, 10), tier(5000, 5)] };
  const pi = await (await createSandbox({ model: { cost }, extensions: { web } })).rpc();
  const rate = async () => {
    const { total } = await json(pi, "chars");
    return (total.price / total.tokens) * 1e6;
  };
  expect(await rate()).toBeCloseTo(1);
  await pi.prompt("Tell me more. ".repeat(4000));
  expect(await rate()).toBeCloseTo(10);
  const [, tokens, price] = /about ([\d,]+) tokens \(\$([\d.]+)\)/.exec((await pi.command("/tbox +web off")).text);
  expect(Number(price)).toBeCloseTo(Number(tokens.replace(",", "")) * 1e-5, 3);
});

test("under Anthropic OAuth, why knows a tool whose name Pi respells", async () => {
  const extensions = { web: toolsExtension(["webfetch"]) };
  const sandbox = await createSandbox({ model: { api: "anthropic-messages" }, extensions });
  const models = sandbox.readJson("../agent/models.json");
  models.providers.local.apiKey = "sk-ant-oat-made-up";
  sandbox.write("../agent/models.json", models);
  const pi = await sandbox.rpc();
  expect((await pi.prompt())[0].tools).toEqual(expect.arrayContaining(["Read", "WebFetch"]));
  for (const tool of ["read", "webfetch"]) expect((await json(pi, `why ${tool}`)).lastRequest.held).toBe(true);
});

test("a server that Pi rejects is no toolset, and no report waits for it", async () => {
  const server = (fields) => fixtureServer("any", ["get"], fields);
  const rejected = {
    "bad name": server(),
    args: server({ args: "one" }),
    env: server({ env: { PORT: 1 } }),
    enabled: server({ enabled: "yes" }),
    exposure: server({ toolExposure: { get: "loud" } }),
    timeout: server({ timeout: -1 }),
    type: server({ type: "sse" }),
    url: { url: "not a url", exposure: "direct" },
  };
  const sandbox = await createSandbox({
    trusted: true,
    mcp: { ...rejected, good: server(), scripts: server({ exposure: "codemode" }) },
    projectMcp: { good: { command: 7, enabled: false }, scripts: { exposure: "direct", timeout: 5 } },
  });
  const { toolsets } = JSON.parse((await sandbox.print("/tbox list --json")).stdout);
  expect(toolsets.map(({ id, scriptOnly }) => [id, scriptOnly])).toEqual([
    ["tbox.mcp@good", false],
    ["tbox.mcp@scripts", true],
  ]);
});

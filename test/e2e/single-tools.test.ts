import { expect, test } from "vitest";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";

const why = async (pi, name) => JSON.parse((await pi.command(`/tbox why ${name} --json`)).text);

test("a pattern takes tools out of a toolset, covers later ones, and holds through reload and focus", async () => {
  const mcp = { github: fixtureServer("github", ["create_issue", "create_branch", "get_issue"], { held: true }) };
  const sandbox = await createSandbox({ mcp });
  const pi = await sandbox.rpc();
  const declared = async () => (await pi.prompt())[0].tools.slice(4).sort();
  expect((await pi.command("/tbox tool mcp__github__create_* off")).text).toContain("covers any that appear later");
  sandbox.release("github");
  expect(await declared()).toEqual(["mcp__github__get_issue"]);
  await pi.waitForStatus("● tbox 2 masked");

  await pi.command("/tbox tool MCP__github__create_branch on");
  await pi.command("/tbox +github off");
  await pi.command("/tbox +github on");
  await pi.reload();
  await pi.command("/tbox focus +github");
  expect(await declared()).toEqual(["mcp__github__create_branch", "mcp__github__get_issue"]);
  expect((await pi.command("/tbox tool * on")).text).toContain("/tbox focus off");
  await pi.command("/tbox focus off");
  expect(await declared()).toHaveLength(3);

  await pi.command("/tbox tool * off");
  expect((await pi.prompt())[0].tools).toEqual(["read", "bash", "edit", "write"]);
});

test.for([0, 5000])("scripts and tool_search cannot reach a switched-off tool: budget %i", async (inlineBudget) => {
  const listedTool = {
    name: "inline_secret",
    exposure: "codemode",
    description: "SECRET inline",
    promptGuidelines: ["SECRET guideline"],
  };
  const extensions = { extra: toolsExtension([listedTool, { name: "inline_kept", exposure: "codemode" }]) };
  const tools = [
    { name: "erase", description: "Erase the SECRET archive" },
    { name: "browse", description: "Browse the archive" },
  ];
  const sandbox = await createSandbox({
    extensions,
    settings: { defaultTools: ["+codemode", "+tool_search"], codemode: { inlineBudget } },
    mcp: { vault: fixtureServer("vault", tools, { exposure: "deferred" }) },
  });
  const pi = await sandbox.rpc();
  await pi.waitForTool("mcp__vault__erase");
  await pi.command("/tbox tool mcp__vault__erase inline_secret off");
  const script = (name) => ({ tool: "codemode", args: { code: `return await tools.${name}({})` } });
  sandbox.model.reply(
    [script("mcp__vault__erase"), script("inline_secret"), script("inline_kept")],
    [{ tool: "tool_search", args: { query: "archive" } }],
  );
  const [first, second, third] = await pi.prompt();

  if (inlineBudget > 0) expect(first.raw).toContain("The inline_kept tool.");
  expect(first.raw).not.toMatch(/secret/i);
  expect(second.toolResults[0].text).toContain("is switched off");
  expect(sandbox.calls().map(({ tool }) => tool)).toEqual(["inline_kept"]);
  expect(third.tools.filter((name) => name.startsWith("mcp__"))).toEqual(["mcp__vault__browse"]);
  expect(third.toolResults.at(-1).text).toContain("Loaded 1 tool.");
  expect(third.raw).not.toContain("SECRET");

  await pi.command("/tbox tool * on");
  expect((await pi.prompt())[0].tools).not.toContain("mcp__vault__erase");
});

test("why names the deciding rule, what it overrides, the last request and the way to change it", async () => {
  const extensions = { lens: toolsExtension(["zoom", { name: "pan", defaultActive: false }]) };
  const settings = { toolsetDefaults: { "toolset-state:tbox.ext@lens": { enabled: false } } };
  const sandbox = await createSandbox({ extensions, settings });
  const pi = await sandbox.rpc();
  expect(await why(pi, "+lens")).toMatchObject({
    state: "off",
    decidedBy: { rule: "global", path: expect.stringMatching(/agent.settings\.json$/) },
    overrides: [{ rule: "default", state: "on" }],
    lastRequest: null,
    command: "/tbox +tbox.ext@lens on",
  });

  await pi.prompt();
  await pi.command((await why(pi, "zoom")).command);
  expect(await why(pi, "zoom")).toMatchObject({
    state: "active",
    decidedBy: { rule: "session", at: expect.stringMatching(/^\d{4}-/) },
    overrides: [{ rule: "global" }, { rule: "default" }],
    lastRequest: { held: false },
  });
  await pi.prompt();
  expect((await why(pi, "zoom")).lastRequest).toEqual({ held: true, tools: ["zoom"] });
  await pi.reload();
  expect((await why(pi, "zoom")).lastRequest.held).toBe(true);
  expect((await why(pi, "pan")).decidedBy.rule).toBe("owner");

  const { stdout } = await sandbox.print(["--tools", "read", "/tbox why zoom"]);
  expect(stdout).toMatch(/Because +.*--tools/);
});

test("replies name the real outcome, and take a server's name as it was configured", async () => {
  const lens = toolsExtension(["zoom", "pan", { name: "heavy", defaultActive: false }]);
  const extensions = { lens, quiet: toolsExtension([{ name: "scripted", exposure: "deferred" }]) };
  const mcp = { "git-hub": fixtureServer("git-hub", ["create-issue", "get_issue"]) };
  const pi = await (await createSandbox({ extensions, mcp })).rpc(["--exclude-tools", "pan"]);
  await pi.waitForTool("mcp__git_hub__get_issue");
  const reply = async (line) => (await pi.command(`/tbox ${line}`)).text;

  await reply("tool mcp__git-hub__create-* off");
  expect((await pi.prompt())[0].tools.slice(4)).toEqual(["zoom", "mcp__git_hub__get_issue"]);
  expect((await why(pi, "mcp__git-hub__create-issue")).state).toBe("off");
  expect(await reply("tool get_issue off")).toContain("Did you mean mcp__git_hub__get_issue?");
  expect(await reply("tool heavy on")).toBe("Allowed, but their own extension keeps them dormant: heavy");
  expect(await reply("+quiet off")).toBe("Turned off: quiet");
  expect((await why(pi, "pan")).command).toBe("pi --exclude-tools <your list without pan>");
});

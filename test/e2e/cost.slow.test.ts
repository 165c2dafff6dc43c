import { describe, expect, test } from "vitest";
import { declaredChars } from "../support/carried.ts";
import { createSandbox, filesystemServer, fixtureServer, memoryServer, toolsExtension } from "../support/harness.ts";

const SHARED = 'Quote "every" source that a web tool gave you, with its address and the day on which you read it.';
const parameters = {
  type: "object",
  properties: { url: { description: "Where. ".repeat(80) } },
  $defs: { unused: {} },
};
const web = toolsExtension([
  { name: "web_search", promptSnippet: "Search the web\nfor pages", promptGuidelines: [SHARED, "Search first."] },
  { name: "web_fetch", parameters, promptSnippet: "Fetch a page", promptGuidelines: [` ${SHARED} `] },
]);
const helper = toolsExtension([{ name: "resize_image", exposure: "codemode" }]);
const TOOLSETS = ["tbox.mcp@filesystem", "tbox.mcp@memory", "tbox.ext@web"];

const report = async (pi, command = "chars") => JSON.parse((await pi.command(`/tbox ${command} --json`)).text);
const charsOf = (costs, id) => costs.toolsets.find((toolset) => toolset.id === id)?.chars;

async function start(options, args = []) {
  const mcp = { filesystem: filesystemServer(), memory: memoryServer() };
  const sandbox = await createSandbox({ extensions: { web, helper }, ...options, mcp });
  const pi = await sandbox.rpc(args);
  await pi.waitForTool("mcp__filesystem__read_file");
  await pi.waitForTool("mcp__memory__read_graph");
  return { sandbox, pi };
}

const defaultTools = ["read", "bash", "edit", "write", "codemode"];

describe("each toolset's figure is what a request loses without it", () => {
  test.each([
    ["OpenAI completions", {}],
    ["Anthropic messages", { model: { api: "anthropic-messages" } }],
    ["codemode", { settings: { defaultTools, codemode: { inlineBudget: 3000 } } }],
    ["codemode's mode only", { settings: { defaultTools, codemode: { mode: "only", inlineBudget: 100_000 } } }],
    ["a system prompt of the user's own", { files: { "../agent/SYSTEM.md": "Be brief." } }],
    ["slim", { settings: { tbox: { slim: true } } }],
  ])("with %s", async (name, options) => {
    const { pi } = await start(options);
    const costs = await report(pi);
    expect(costs.toolsets.map(({ id }) => id)).toEqual(TOOLSETS);
    expect(costs.extension).toBe(TOOLSETS.reduce((sum, id) => sum + charsOf(costs, id), 0));
    expect(costs.codemode !== null).toBe(name.startsWith("codemode"));

    const whole = await pi.firstRequest();
    let before = whole;
    for (const id of TOOLSETS) {
      const { core } = await report(pi);
      await pi.command(`/tbox +${id} off`);
      const after = await pi.firstRequest();
      // The resource tools, which count as core, go with the last server that has resources.
      const lost = before.raw.length - after.raw.length - (id.endsWith("memory") ? core - (await report(pi)).core : 0);
      expect(Math.abs(charsOf(costs, id) / lost - 1), `${id}: ${charsOf(costs, id)} for ${lost}`).toBeLessThan(0.02);
      before = after;
    }
    const masked = await report(pi);
    expect(masked).toMatchObject({ extension: 0, toolsets: [] });
    expect(Math.abs(masked.saved.chars / (whole.raw.length - before.raw.length) - 1)).toBeLessThan(0.01);

    await pi.setActiveTools([]);
    const toolless = await pi.firstRequest();
    const core = before.raw.length - toolless.raw.length;
    expect(Math.abs(masked.core / core - 1), `core: ${masked.core} for ${core}`).toBeLessThan(0.03);
  });
});

test("print mode waits for the servers, and reports tokens, context share and price", async () => {
  const sandbox = await createSandbox({
    model: { contextWindow: 100_000, cost: { input: 5, cacheRead: 0.5 } },
    mcp: { memory: memoryServer(), docs: fixtureServer("docs", ["search"], { exposure: "codemode" }) },
    files: { "../agent/pi-tbox/groups.json": '{ "research": ' },
  });
  const { stdout, code } = await sandbox.print("/tbox chars --json");
  const { core, extension, total, toolsets } = JSON.parse(stdout);
  const tokens = Math.round((core + extension) / 4);
  expect(code).toBe(0);
  expect(total).toMatchObject({ chars: core + extension, tokens, contextShare: tokens / 100_000 });
  expect(total.price).toBeCloseTo(tokens * 5e-6, 10);
  expect(total.cachedPrice).toBeCloseTo(tokens * 0.5e-6, 10);

  const status = await sandbox.print(["/tbox status", "hi"]);
  expect(toolsets).toMatchObject([{ id: "tbox.mcp@memory", chars: declaredChars(sandbox.model.last, "mcp__memory") }]);
  expect(status.stdout).toMatch(/● tbox\.mcp@memory +on +9\/9/);
  expect(status.stdout).toMatch(/mcp@docs +on +scripts/);
  expect(status.stdout).toContain("groups.json");
  expect(status.stdout).toContain("Unknown: the groups file cannot be read.");
  expect(status.stdout).not.toContain("\x1b");
});

const rebilled = (text) =>
  Number(/re-bills the cached prefix once: about ([\d,]+) tokens/.exec(text)?.[1].replace(",", ""));

test.each(["openai-completions", "anthropic-messages"])("on %s a change says what it re-bills", async (api) => {
  const { pi } = await start({ model: { api, cost: { input: 3, cacheRead: 0.3 } } });
  expect((await pi.command("/tbox +web off")).text).not.toContain("re-bills");
  let [last] = await pi.prompt("Tell me more. ".repeat(1500));

  for (const command of ["+filesystem off", "+web on", "slim on"]) {
    const { text } = await pi.command(`/tbox ${command}`);
    const [request] = await pi.prompt();
    // A cache of prefixes keeps the tools that come before the change, if they are enough to be cached.
    const [was, is] = [last, request].map(({ body }) => body.tools.map((tool) => JSON.stringify(tool)));
    const same =
      is
        .slice(
          0,
          is.findIndex((tool, at) => tool !== was[at]),
        )
        .join().length / 4;
    const kept = api === "openai-completions" && same >= 1_024 ? same : 0;
    last = request;
    expect(Math.abs(rebilled(text) / (request.raw.length / 4 - kept) - 1), text).toBeLessThan(0.03);
    expect(text).toMatch(/tokens \(\$0\.0\d+\)\./);
    expect(text).not.toContain("Still sent");
  }
  await pi.command("/tbox +memory off");
  expect((await pi.command("/tbox +memory on")).text).not.toContain("re-bills");
  expect((await report(pi)).stillSent).toMatchObject({ chars: 0, tools: [] });
});

test("with Anthropic's native tool changes, a masked declaration counts until a compaction drops it", async () => {
  const compat = { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true };
  const { pi } = await start({ model: { api: "anthropic-messages", compat, cost: { input: 3, cacheRead: 0.3 } } }, [
    "--exclude-tools",
    "*_mcp_resource*",
  ]);
  const [first] = await pi.prompt();
  const memory = declaredChars(first, "mcp__memory");

  const { text } = await pi.command("/tbox +memory off");
  expect(text).toContain(`${(await report(pi)).stillSent.tokens.toLocaleString("en")} tokens a request`);
  expect(text).toMatch(/Still sent and billed.*after your next prompt, \/compact drops them/);
  expect(text).not.toContain("re-bills");
  expect(await report(pi)).toMatchObject({ saved: { chars: 0, tools: 9 }, stillSent: { chars: memory } });

  // Too early: the compaction keeps the tools of the last request.
  await pi.compact();
  const [second] = await pi.prompt();
  expect(second.tools).not.toContain("mcp__memory__read_graph");
  expect(declaredChars(second, "mcp__memory")).toBe(memory);
  expect((await pi.command("/tbox status")).text).toMatch(/Still sent and billed.*cache; \/compact drops them/);

  expect((await pi.command("/tbox +memory on")).text).toContain("Still sent and billed");
  const twice = charsOf(await report(pi), "tbox.mcp@memory");
  expect([twice, declaredChars((await pi.prompt())[0], "mcp__memory")]).toEqual([2 * memory, 2 * memory]);

  await pi.command("/tbox +memory off");
  await pi.prompt();
  await pi.compact();
  expect(await report(pi)).toMatchObject({ saved: { chars: memory }, stillSent: { chars: 0 } });
  expect(declaredChars((await pi.prompt())[0], "mcp__memory")).toBe(0);
  expect(rebilled((await pi.command("/tbox slim on")).text)).toBeGreaterThan(1000);
});

test("masking a tool that only codemode lists saves its listing", async () => {
  const sandbox = await createSandbox({
    extensions: { helper },
    settings: { defaultTools, codemode: { inlineBudget: 3000 } },
  });
  const pi = await sandbox.rpc();
  const [before, listed] = [await report(pi), await pi.firstRequest()];
  await pi.command("/tbox tool resize_image off");
  const [after, unlisted] = [await report(pi), await pi.firstRequest()];
  expect(after.saved).toMatchObject({ tools: 1, chars: before.core - after.core });
  // An empty heading can stay behind.
  expect(Math.abs(after.saved.chars - (listed.raw.length - unlisted.raw.length))).toBeLessThan(40);
  expect(after.saved.chars).toBeGreaterThan(150);
});

test.each(["fullscreen", "regular"])("the panels scroll, follow a resize and close, in %s mode", async (mode) => {
  const extensions = Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [
      `kit${index}`,
      toolsExtension([{ name: `kit_${index}`, description: "Long. ".repeat(10 * index + 1) }]),
    ]),
  );
  const pi = await (await createSandbox({ extensions })).terminal({ mode, cols: 100, rows: 20 });
  pi.submit("/tbox chars");
  await pi.waitFor(/tbox\.ext@kit11 +█+ +\d+ +\d+ +0\.1%/);
  pi.resize(40, 20);
  await pi.waitFor(/tbox\.ext@kit11 +█+ +\d+ *$/m);
  pi.press("end");
  await pi.waitFor("no tool is off or on demand");
  pi.press("escape");
  await pi.waitForGone("Tool cost");

  pi.submit("/tbox status");
  await pi.waitFor(/Focus +off/);
  pi.press("end");
  await pi.waitFor("Groups");
  pi.press("escape");
  await pi.waitForGone("Tool status");
});

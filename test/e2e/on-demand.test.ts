import { describe, expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { keepsPrefix } from "../support/prefix.ts";
import { BUILT_INS, onDemand, RISK, readOnly, resultOf, script, toolbox, use } from "../support/toolbox.ts";

const OPS = "tbox.ext@ops";
const ops = toolsExtension([
  { name: "deploy", promptSnippet: "Ship it", promptGuidelines: ["Deploy with care."] },
  readOnly("logs", "Read the logs."),
  { name: "interview", exposure: "model-only" },
]);
const IN_PLACE = {
  api: "anthropic-messages",
  compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true },
};
const call = (tool, more = {}) => ({ action: "call", tool, ...RISK, ...more });
const borrow = (tool, more = {}) => ({ action: "activate", tools: [tool], ...RISK, ...more });
const ran = (sandbox) => sandbox.calls().map(({ tool }) => tool);
const takeAway = (pi, tool) =>
  pi.evaluate(`pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "${tool}"))`);
const allKeepPrefix = ({ model: { requests } }) =>
  requests.slice(1).every((next, at) => keepsPrefix(requests[at], next));

describe("a tool on demand", () => {
  test.for([
    ["before", "/tbox profile lean"],
    ["after", "/tbox profile lean"],
    ["before", "/tbox +ops auto"],
  ])("that a plan mode takes away %s %s runs by no route", async ([when, command]) => {
    const sandbox = await createSandbox({ extensions: { ops } });
    const pi = await sandbox.rpc();
    if (when === "before") await takeAway(pi, "deploy");
    await pi.command(command);
    if (when === "after") await takeAway(pi, "deploy");
    const all = { action: "activate", toolsets: ["ops"], ...RISK };
    const run = await use(sandbox, pi, call("deploy"), borrow("deploy"), all, call("deploy"));
    for (const at of [1, 2, 4]) expect(resultOf(run[at])).toContain("another extension took it away");
    expect(run.flatMap(({ tools }) => tools)).not.toContain("deploy");
    expect(ran(sandbox)).toEqual([]);

    await pi.command("/tbox sync");
    await use(sandbox, pi, call("deploy"));
    expect(ran(sandbox)).toEqual(["deploy"]);
  });

  test.for([
    ["completions", {}],
    ["tool changes in place", IN_PLACE],
  ])("changes no byte as it is taken, comes back or is uninstalled: %s", async ([, model]) => {
    const extensions = { ops, spare: toolsExtension(["spare"]) };
    const sandbox = await createSandbox({ model, extensions, settings: onDemand(OPS, "tbox.ext@spare") });
    const pi = await sandbox.rpc();
    await pi.prompt();
    await takeAway(pi, "deploy");
    await pi.prompt();
    await pi.command("/tbox sync");
    await pi.prompt();
    expect(allKeepPrefix(sandbox)).toBe(true);

    await pi.command("/tbox tool deploy off");
    await pi.prompt();
    sandbox.removeExtension("spare");
    await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
    for (const { declarations, system } of sandbox.model.requests) {
      expect(new Set(declarations.map(({ name }) => name))).toEqual(new Set([...BUILT_INS, "toolbox"]));
      expect(system).not.toMatch(/Ship it|Deploy with care/);
    }
  });

  test("stays out of requests with no anchor, and when a later extension replaces the whole set", async () => {
    const replacer = toolsExtension([], `pi.on("before_agent_start", () => pi.setActiveTools(["read", "deploy"]));`);
    const sandbox = await createSandbox({ extensions: { ops }, settings: onDemand(OPS) });
    sandbox.model.reply(toolbox(call("deploy")));
    await sandbox.print(["--tools", "read,toolbox,deploy", "hi"]);
    expect(ran(sandbox)).toEqual(["deploy"]);
    sandbox.addExtension("replacer", replacer);
    await sandbox.print("hi");
    for (const { tools, system } of sandbox.model.requests) {
      expect(tools).not.toContain("deploy");
      expect(system).not.toMatch(/Ship it|Deploy with care/);
    }
  });

  test.for(["on", "only"])("is unknown to codemode in its mode %s", async (mode) => {
    const settings = { defaultTools: [...BUILT_INS, "codemode"], codemode: { mode }, ...onDemand(OPS) };
    const sandbox = await createSandbox({ extensions: { ops }, settings });
    sandbox.model.reply(script("return ALL_TOOLS.map(({ name }) => name).join()"));
    const { requests } = await sandbox.print("hi");
    expect(resultOf(requests[1])).toMatch(/read,bash,edit,write$/);
    const { requests: without } = await sandbox.print(["--exclude-tools", "deploy,logs", "hi"]);
    const listing = ({ system, declarations }) => [system, declarations.find(({ name }) => name === "codemode")];
    expect(listing(requests[0])).toEqual(listing(without[0]));
  });

  test("is stored under its own name, and sent under that of its call", async () => {
    const sandbox = await createSandbox({
      model: { compat: { requiresToolResultName: true } },
      extensions: { ops },
      settings: onDemand(OPS),
    });
    const pi = await sandbox.rpc();
    const [, { body }] = await use(sandbox, pi, call("logs"));
    expect(body.messages.at(-1)).toMatchObject({ role: "tool", name: "toolbox" });
    const { message } = (await pi.entries()).find(({ message }) => message?.role === "toolResult");
    expect(message).toMatchObject({ toolName: "logs", via: "toolbox" });
  });

  test("does not make folding take the cache for lost when it is taken away", async () => {
    const settings = onDemand(OPS);
    const tbox = { ...settings.tbox, fold: true, folding: { recentChars: 2_000 } };
    const files = Object.fromEntries(["a", "b", "c"].map((path) => [path, `${path} `.repeat(2_500)]));
    const model = { cost: { input: 1, cacheRead: 0.001 } };
    const sandbox = await createSandbox({ model, files, extensions: { ops }, settings: { ...settings, tbox } });
    const pi = await sandbox.rpc();
    sandbox.model.reply(...Object.keys(files).map((path) => ({ tool: "read", args: { path } })));
    await pi.prompt();
    await takeAway(pi, "deploy");
    await pi.prompt();
    expect(allKeepPrefix(sandbox)).toBe(true);
    expect((await use(sandbox, pi, borrow("logs")))[1].raw).toContain("[Folded ");
  });

  test("is not counted as sent by a report that reads the stored session", async () => {
    const sandbox = await createSandbox({ extensions: { ops }, settings: onDemand(OPS) });
    const pi = await sandbox.rpc();
    await pi.prompt();
    await pi.reload();
    expect(JSON.parse((await pi.command("/tbox why deploy --json")).text).lastRequest.held).toBe(false);
  });
});

test("a call that reaches no tool says why, and is no use of it", async () => {
  const helper = toolsExtension(["resize", "crop"].map((name) => ({ name, exposure: "codemode" })));
  const settings = { defaultTools: [...BUILT_INS, "codemode"], ...onDemand(OPS) };
  const sandbox = await createSandbox({ extensions: { helper, ops }, settings });
  const pi = await sandbox.rpc();
  await pi.command("/tbox tool resize off");
  sandbox.model.reply(
    { tool: "resize" },
    { tool: "deploy", args: { input: {} } },
    { tool: "crop" },
    { tool: "deploy" },
    script("await Promise.allSettled([tools.resize({}), tools.deploy({})])"),
  );
  const run = await pi.prompt();
  expect(resultOf(run[1])).toMatch(/^Tool resize not found\nThe tool resize is switched off/);
  expect(resultOf(run[2])).toContain("The tool deploy is on demand");
  for (const tool of ["resize", "crop", "deploy"])
    expect(JSON.parse((await pi.command(`/tbox why ${tool} --json`)).text).calls, tool).toBe(0);
});

describe("on a model that binds its reasoning", () => {
  async function start({ settings = onDemand(OPS), ...options } = {}) {
    const sandbox = await createSandbox({
      model: { id: "claude-opus-5-5", reasoning: true, ...IN_PLACE },
      provider: { binds: true, thinks: 200 },
      extensions: { ops },
      settings,
      ...options,
    });
    const dropped = () => Math.max(...sandbox.model.provider.charges.map(({ dropped }) => dropped));
    return { sandbox, pi: await sandbox.rpc(), dropped };
  }
  /** A loan that costs nothing, as the model has not reasoned yet. */
  const earlyLoan = (more) => ({ text: "", thinks: 0, calls: [toolbox(borrow("deploy", more))] });

  test("activate and plan point to call, which needs no loan even for a model-only tool", async () => {
    const { sandbox, pi, dropped } = await start();
    const steps = [borrow("logs"), borrow("logs", { action: "plan" }), call("logs")].map(toolbox);
    sandbox.model.reply(...steps, { tool: "interview" }, toolbox(call("interview")), { tool: "interview" });
    const run = await pi.prompt();
    for (const at of [1, 2])
      expect(resultOf(run[at])).toMatch(/would drop your earlier reasoning.* Use the call action/);
    expect(resultOf(run[4])).toContain("is on demand");
    expect(resultOf(run[5])).toContain("Call it by its own name");
    expect(ran(sandbox)).toEqual(["logs", "interview"]);
    expect([allKeepPrefix(sandbox), dropped()]).toEqual([true, 0]);
  });

  test("only the user ends a loan, or a compaction lets it run out", async () => {
    const { sandbox, pi, dropped } = await start();
    sandbox.model.reply(earlyLoan({ ttl: 1 }));
    const run = await use(sandbox, pi, { action: "deactivate", tools: ["deploy"] });
    expect(resultOf(run[2])).toContain("Kept, as a return would drop your earlier reasoning");
    for (let prompt = 0; prompt < 3; prompt++) expect((await pi.prompt())[0].tools).toContain("deploy");
    expect(dropped()).toBe(0);

    sandbox.model.reply({ text: "Done.", thinks: 0, calls: [] });
    await pi.prompt();
    await pi.compact();
    expect((await pi.prompt())[0].tools).not.toContain("deploy");
  });

  test("a loan that is kept past its time asks the user again", async () => {
    const settings = onDemand(OPS);
    const { sandbox, pi } = await start({
      settings: { ...settings, tbox: { ...settings.tbox, toolbox: { confirm: true } } },
    });
    pi.answer(true);
    sandbox.model.reply(earlyLoan({ ttl: 1 }));
    await pi.prompt();
    await pi.prompt();
    pi.answer(true);
    sandbox.model.reply({ tool: "deploy" }, toolbox(call("deploy")), { tool: "deploy" });
    const run = await pi.prompt();
    expect(run.slice(1).map(resultOf)).toEqual([expect.stringContaining("is on demand"), "deploy ran", "deploy ran"]);
    expect(pi.events.filter(({ method }) => method === "confirm")).toHaveLength(2);
  });

  test("a tool that comes late stays out of the index, also after a reload, until the user changes it", async () => {
    const { sandbox, pi, dropped } = await start({
      model: { id: "claude-opus-5-5", api: "anthropic-messages", reasoning: true },
      settings: onDemand(OPS, "tbox.ext@late"),
      extensions: { ops, late: toolsExtension([], `globalThis.connect = () => registerTools(pi, ["wiki_page"]);`) },
    });
    await pi.prompt();
    await pi.evaluate("connect()");
    const run = await use(sandbox, pi, { action: "search", query: "wiki" }, call("wiki_page"));
    expect(run.slice(1).map(resultOf)).toEqual([expect.stringContaining("wiki_page"), "wiki_page ran"]);
    await pi.reload();
    await pi.evaluate("connect()");
    await pi.prompt();
    expect([allKeepPrefix(sandbox), dropped()]).toEqual([true, 0]);

    expect((await pi.command("/tbox tool logs off")).text).toContain("thinking blocks");
    expect((await pi.prompt())[0].declarations.at(-1).description).toMatch(/late: wiki_page\nops: deploy interview$/);
  });
});

import { describe, expect, test } from "vitest";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";
import { charsPerTokenIn, claimedGrowth, setupChars } from "../support/prefix.ts";
import { BUILT_INS, pinnedOff, RISK, readOnly, resultOf, script, use } from "../support/toolbox.ts";

const json = async (pi, line) => JSON.parse((await pi.command(`${line} --json`)).text);
const ran = (sandbox) => sandbox.calls().map(({ server, tool }) => (server ? `${server}/${tool}` : tool));
const sent = async (pi) => (await pi.prompt())[0].tools.toSorted();
const sorted = (...names) => names.flat().sort();
const lens = toolsExtension([readOnly("zoom", ""), readOnly("pan", ""), readOnly("tilt", "")]);

describe("a source that only scripts reach", () => {
  const page = (name) => ({ name, description: "Find a page." });
  const mcp = {
    docs: fixtureServer("docs", [page("page")], { exposure: undefined }),
    wiki: fixtureServer("wiki", [page("page")], { exposure: "deferred" }),
  };
  const attic = toolsExtension([{ ...page("rummage"), exposure: "codemode" }]);
  const start = async (options = {}, args = []) => {
    const sandbox = await createSandbox({ mcp, extensions: { attic, lens }, ...options });
    const pi = await sandbox.rpc(args);
    for (const server of ["docs", "wiki"]) await pi.waitForTool(`mcp__${server}__page`);
    const reached = async () => {
      const seen = sandbox.calls().length;
      sandbox.model.reply(
        script(
          "for (const name of ['mcp__docs__page', 'mcp__wiki__page', 'rummage']) await tools[name]({}).catch(() => {})",
        ),
      );
      await pi.prompt();
      return ran(sandbox).slice(seen);
    };
    return { sandbox, pi, reached };
  };
  const ALL = ["docs/page", "wiki/page", "rummage"];

  test("is a toolset that is on as Pi has it, and off by every route", async () => {
    const { sandbox, pi, reached } = await start();
    const first = await pi.firstRequest();
    const listing = await json(pi, "/tbox list --flat");
    expect(listing.toolsets.filter(({ scriptOnly }) => scriptOnly).map(({ id }) => id)).toEqual([
      "tbox.ext@attic",
      "tbox.mcp@docs",
      "tbox.mcp@wiki",
    ]);
    expect(listing.piManaged).toMatchObject({
      tools: [{ name: "rummage" }],
      servers: [{ name: "docs" }, { name: "wiki" }],
    });
    expect(listing.tools.filter(({ name }) => name === "rummage")).toMatchObject([{ toolset: "tbox.ext@attic" }]);
    expect((await pi.command("/tbox +docs auto")).text).toContain("already on demand");
    expect((await pi.firstRequest()).raw).toBe(first.raw);

    await pi.command("/tbox group far add +docs +attic");
    await pi.command("/tbox far off");
    expect(await reached()).toEqual(["wiki/page"]);
    expect(await json(pi, "/tbox why mcp__docs__page")).toMatchObject({
      state: "off",
      command: "/tbox +tbox.mcp@docs on",
    });
    await pi.newSession();
    await pi.command("/tbox far off");
    await pi.command("/tbox +wiki off");
    await pi.command("/tbox +wiki auto");
    sandbox.model.reply(
      { tool: "tool_search", args: { query: "page" } },
      script("return [ALL_TOOLS, await searchTools('page')]"),
    );
    const [, , last] = await pi.prompt();
    expect(last.raw).toContain("mcp__wiki__page");
    expect(last.raw).not.toMatch(/mcp__docs|rummage/);
  });

  test("stays undeclared when it comes back on after a resume", async () => {
    const { sandbox, pi } = await start();
    await pi.command("/tbox +docs off");
    const before = await sent(pi);
    const resumed = await sandbox.rpc(["--session", await pi.sessionFile()]);
    await resumed.waitForTool("mcp__docs__page");
    await resumed.command("/tbox +docs on");
    expect(await sent(resumed)).toEqual(before);
  });

  test("is out of the first request by a pin, while it still connects", async () => {
    const held = { docs: fixtureServer("docs", ["page"], { exposure: undefined, held: true }), wiki: mcp.wiki };
    const sandbox = await createSandbox({ mcp: held, settings: pinnedOff("tbox.mcp@docs") });
    const { requests } = await sandbox.print("hi");
    expect(requests[0].system).toContain("mcp__wiki");
    expect(requests[0].raw).not.toContain("mcp__docs");
  });

  test("is left alone by all, solo, focus and --tbox, unless with --scripts", async () => {
    const { pi, reached } = await start({}, ["--tbox", "+lens"]);
    expect(await reached()).toEqual(ALL);
    for (const command of ["all off", "solo +lens", "focus +lens"]) {
      await pi.command("/tbox defaults restore");
      expect((await pi.command(`/tbox ${command}`)).text).toMatch(/Still reachable from scripts: .*docs.*--scripts/);
      expect(await reached(), command).toEqual(ALL);
      expect((await pi.command(`/tbox ${command} --scripts`)).text).not.toContain("--scripts");
      await pi.reload();
      expect(await reached(), command).toEqual([]);
    }
    await pi.command("/tbox focus +docs --scripts");
    await pi.command("/tbox focus release");
    expect((await pi.command("/tbox all on")).text).toMatch(/Still off.*wiki.*--scripts/);
    expect(await reached()).toEqual(["docs/page"]);
    await pi.command("/tbox all on --scripts");
    expect(await reached()).toEqual(ALL);
  });

  test("is suggested for what its lines in the prompt cost", async () => {
    const { pi } = await start();
    for (let session = 0; session < 5; session++) {
      await pi.newSession();
      await pi.waitForTool("mcp__docs__page");
      await pi.waitForTool("mcp__wiki__page");
      await pi.prompt();
    }
    const { chars, ...suggestion } = (await json(pi, "/tbox suggest")).suggestions.find(
      ({ id }) => id === "tbox.mcp@docs",
    );
    expect(suggestion).toMatchObject({ onDemand: false, evidence: "only named in 5 sessions, never called" });
    const [before] = await pi.prompt();
    await pi.command("/tbox +docs off");
    expect(setupChars(before) - setupChars((await pi.prompt())[0])).toBe(chars);
    expect((await pi.command("/tbox suggest")).text).toContain("saves next to nothing");
  });

  test("has a tool declared with --always, unless providers would refuse it", async () => {
    const odd = { name: "odd", parameters: { type: "object", properties: { $filter: { type: "string" } } } };
    const sandbox = await createSandbox({
      mcp: { docs: fixtureServer("docs", ["page", odd], { exposure: undefined }) },
    });
    const pi = await sandbox.rpc();
    await pi.command("/tbox tool mcp__docs__* on --always");
    await pi.waitForTool("mcp__docs__page");
    expect(await sent(pi)).toEqual(sorted(BUILT_INS, "codemode", "mcp__docs__page"));
    await pi.command("/tbox tool mcp__docs__* on");
    expect(await sent(pi)).toEqual(sorted(BUILT_INS, "codemode"));
  });
});

describe("a built-in", () => {
  test("goes off and on by its exact name alone, and follows resume and /tree", async () => {
    const sandbox = await createSandbox({ settings: { defaultTools: [...BUILT_INS, "codemode"] } });
    let pi = await sandbox.rpc();
    const usual = await sent(pi);
    const start = await pi.leafId();
    for (const command of ["tool * off", "tool bas? off", "tool gre* on", "all off"])
      await pi.command(`/tbox ${command}`);
    expect(await sent(pi)).toEqual(usual);

    await pi.command("/tbox tool Bash off");
    expect((await pi.command("/tbox tool ls on")).text).toMatch(/^Turned on: ls\n1 tool added/);
    expect((await pi.command("/tbox tool read auto")).level).toBe("error");
    for (const command of ["all on", "tool * on", "sync"]) await pi.command(`/tbox ${command}`);
    const changed = sorted("read", "edit", "write", "codemode", "ls");
    sandbox.model.reply(
      { tool: "bash", args: { command: "touch direct" } },
      script("await tools.bash({ command: 'touch scripted' })"),
    );
    const run = await pi.prompt();
    expect(run[0].tools.toSorted()).toEqual(changed);
    expect(run.slice(1).map(resultOf)).toEqual(Array(2).fill(expect.stringContaining("bash is switched off")));
    expect(await json(pi, "/tbox why bash")).toMatchObject({
      state: "off",
      decidedBy: { rule: "tool-rule" },
      command: "/tbox tool bash on",
    });

    const [end, file] = [await pi.leafId(), await pi.sessionFile()];
    await pi.tree(start);
    expect(await sent(pi)).toEqual(usual);
    await pi.tree(end);
    await pi.reload();
    expect(await sent(pi)).toEqual(changed);
    await pi.close();
    pi = await sandbox.rpc(["--session", file]);
    expect(await sent(pi)).toEqual(changed);
    await pi.command("/tbox tool ls off");
    await pi.command("/tbox defaults restore");
    expect(await sent(pi)).toEqual(usual);
    expect(pi.errors()).toEqual([]);
  });

  test("is pinned by a save, and not by a rule that an earlier release stored", async () => {
    const toolRules = [
      { pattern: "bash", enabled: false },
      { pattern: "grep", enabled: true },
    ];
    const sandbox = await createSandbox({ settings: { tbox: { toolRules } } });
    const pi = await sandbox.rpc();
    await pi.evaluate(`pi.appendEntry("tbox-tool-rules", { v: 1, rules: [{ pattern: "edit", enabled: false }] })`);
    expect(await sent(pi)).toEqual(sorted(BUILT_INS));
    for (const command of ["tool write off", "tool ls on", "defaults save --global"])
      await pi.command(`/tbox ${command}`);
    const later = await sandbox.rpc();
    expect(await sent(later)).toEqual(sorted("read", "bash", "edit", "ls"));
    await later.command("/tbox defaults clear --global");
    const resumed = await sandbox.rpc(["--session", await later.sessionFile()]);
    expect(await sent(resumed)).toEqual(sorted(BUILT_INS));
  });

  test("takes the skills with it, as the reply says", async () => {
    const skill = `---\nname: tidy\ndescription: ${"Tidies things. ".repeat(30)}\n---\nTidy.`;
    const pi = await (await createSandbox({ files: { "../agent/skills/tidy/SKILL.md": skill } })).rpc();
    expect((await pi.command("/tbox tool read off")).text).toContain("skills stay");
    const [before] = await pi.prompt();
    const { text } = await pi.command("/tbox tool bash off");
    const rate = await charsPerTokenIn(pi);
    const [after] = await pi.prompt();
    expect(text).toContain("leaves every skill out");
    expect([before, after].map(({ system }) => system.includes("Tidies"))).toEqual([true, false]);
    expect(Math.abs(claimedGrowth(text, rate) - (setupChars(after) - setupChars(before)))).toBeLessThan(100);
  });

  test("that two features need stays until neither does", async () => {
    const pi = await (await createSandbox()).rpc();
    for (const line of ["/tbox tool ls on", "/tool-discipline on", "/tbox defaults restore"]) await pi.command(line);
    expect(await sent(pi)).toContain("ls");
    await pi.command("/tool-discipline off");
    expect(await sent(pi)).toEqual(sorted(BUILT_INS));
  });
});

test("single tools go on demand in a toolset that is on, and are declared in one that is on demand", async () => {
  const sandbox = await createSandbox({ extensions: { lens } });
  const pi = await sandbox.rpc();
  await pi.command("/tbox tool zoom t* auto");
  const [first, , lent] = await use(
    sandbox,
    pi,
    { action: "call", tool: "zoom" },
    { action: "activate", tools: ["tilt"] },
  );
  expect(first.tools.toSorted()).toEqual(sorted(BUILT_INS, "pan", "toolbox"));
  expect(first.declarations.at(-1).description).toMatch(/\nlens: tilt zoom$/);
  expect([ran(sandbox), lent.tools.includes("tilt")]).toEqual([["zoom"], true]);
  expect(await json(pi, "/tbox why zoom")).toMatchObject({
    state: "on-demand",
    decidedBy: { rule: "tool-rule", state: "auto" },
  });
  await pi.command("/tbox tool * on");
  expect(await sent(pi)).toEqual(sorted(BUILT_INS, "pan", "tilt", "zoom"));

  await pi.command("/tbox +lens auto");
  expect((await pi.command("/tbox tool zoom on")).text).toContain("--always");
  await pi.command("/tbox tool pan on --always");
  await pi.command("/tbox defaults save --global");
  const expected = sorted(BUILT_INS, "pan", "toolbox");
  expect([await sent(pi), await sent(await sandbox.rpc())]).toEqual([expected, expected]);
  await pi.command("/tbox +lens off");
  expect(await sent(pi)).toEqual(sorted(BUILT_INS));
});

test("each server of pi-mcp-adapter has a row, which switches its tools by every route", async () => {
  const adapter = toolsExtension(
    ["git_log", "git_hub_search"],
    `pi.on("session_start", () => pi.events.emit("pi-mcp-adapter/status/v1", { servers: ["git", "git-hub", "lazy"].map((name) => ({ name })) }));
    pi.registerTool({ name: "mcp", label: "mcp", description: "mcp", parameters: { type: "object" }, async execute(_id, { server }) {
      let decide;
      pi.events.emit("pi-mcp-adapter:tool-approval-request", { serverName: server, prefixedToolName: server + "_other", claim: (by) => (decide = by) });
      if ((await decide?.()) !== "deny") record("call", { tool: server });
      return { content: [] };
    } });`,
  );
  const sandbox = await createSandbox({
    extensionsBefore: { adapter },
    extensions: { other: toolsExtension(["git_blame"]) },
  });
  const pi = await sandbox.terminal();
  pi.submit("/tbox list");
  await pi.waitFor("mcp:lazy");
  pi.type("mcp:git");
  await pi.waitFor(/→.* mcp:git /);
  pi.press("enter");
  await pi.waitFor(/○ mcp:git /);
  pi.press("escape");
  pi.type("mcp:lazy");
  pi.press("enter");
  await pi.waitFor(/○ mcp:lazy /);
  pi.press("escape", "escape");
  await pi.waitForGone("[Tools]");
  sandbox.model.reply(["git", "git-hub", "lazy"].map((server) => ({ tool: "mcp", args: { server } })));
  pi.submit("hi");
  expect((await sandbox.waitForRequest(2)).tools.toSorted()).toEqual(
    sorted(BUILT_INS, "mcp", "git_hub_search", "git_blame"),
  );
  expect(ran(sandbox)).toEqual(["git-hub"]);
  expect((await sandbox.print("/tbox +lazy off")).stderr).toContain("/tbox tool mcp:lazy");
  expect((await sandbox.print("/tbox tool mcp:typo off")).stderr).toContain("It has: mcp:git, mcp:git-hub, mcp:lazy");
});

test("the adapter's routes do not get round the gate for a server that is on demand", async () => {
  const adapter = toolsExtension(
    [],
    `const run = async (name) => {
      let decide;
      pi.events.emit("pi-mcp-adapter:tool-approval-request", { serverName: "git", prefixedToolName: name, claim: (by) => (decide = by) });
      if ((await decide?.()) !== "deny") record("call", { tool: name });
      return { content: [] };
    };
    for (const name of ["mcp", "mcpScript", "git_push"])
      pi.registerTool({ name, label: name, description: name, parameters: { type: "object" }, execute: (_id, { tool, code }) => run(tool ?? code ?? name) });`,
  );
  const sandbox = await createSandbox({ extensions: { adapter } });
  const pi = await sandbox.rpc();
  await pi.command("/tbox tool mcp:* auto");
  sandbox.model.reply({ tool: "mcp", args: { tool: "git_push" } }, { tool: "mcpScript", args: { code: "git_push" } });
  expect(resultOf((await pi.prompt())[1])).toContain('{"action":"call","tool":"git_push"');
  expect(ran(sandbox)).toEqual([]);
  await use(sandbox, pi, { action: "call", tool: "push", ...RISK });
  expect(ran(sandbox)).toEqual(["git_push"]);
  await pi.command("/tbox tool mcp:git off");
  expect((await json(pi, "/tbox why git_push")).command).toBe("/tbox tool mcp:git on");
});

test.for([
  ["openai-completions", 125, 1],
  ["openai-responses", 125, 1],
  ["openai-completions", 124, 0],
  ["anthropic-messages", 125, 0],
])("on %s with 4 + %i tools, there are %i warnings of a provider's limit", async ([api, count, warnings]) => {
  const many = toolsExtension(Array.from({ length: count }, (_, at) => `tool_${at}`));
  const pi = await (await createSandbox({ model: { api }, extensions: { many } })).rpc();
  await pi.prompt();
  await pi.prompt();
  const isWarning = (text) => /^129 tools are declared.*more than 128/.test(text);
  expect(pi.notices().filter(({ text }) => isWarning(text))).toHaveLength(warnings);
  expect((await json(pi, "/tbox status")).warnings.filter(isWarning)).toHaveLength(warnings);
});

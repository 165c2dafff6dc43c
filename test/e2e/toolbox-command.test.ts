import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { BUILT_INS, onDemand, RISK, readOnly, toolbox, use } from "../support/toolbox.ts";

const options = {
  extensions: {
    lens: toolsExtension([readOnly("lens_symbols", "List symbols."), readOnly("lens_uses", "Find uses of symbols.")]),
    tasks: toolsExtension(["task_add", "task_drop"]),
  },
  settings: onDemand("tbox.ext@lens", "tbox.ext@tasks"),
};

test("/toolbox shows the loans and ends them by tool, by toolset or all at once", async () => {
  const sandbox = await createSandbox(options);
  const pi = await sandbox.rpc();
  await use(
    sandbox,
    pi,
    { action: "activate", toolsets: ["lens"], ttl: 3 },
    { action: "activate", toolsets: ["tasks"], pin: true, ...RISK },
  );
  const [request] = await pi.prompt();

  const { text } = await pi.command("/toolbox");
  expect(text).toContain("doctor: pass");
  expect(text).toMatch(/lens_symbols +2 prompts left .* For “hi”/);
  expect(text).toMatch(/task_add +pinned .* The user asked for a rename\./);
  expect(text).toMatch(/On demand\n ◇ lens +2 tools/);
  const declared = JSON.stringify(request.body.tools.find((tool) => tool.function.name === "toolbox"));
  expect(JSON.parse((await pi.command("/toolbox --json")).text).chars).toBe(declared.length);

  expect(await pi.command("/toolbox return task_add lens_typo")).toMatchObject({
    level: "error",
    text: expect.stringContaining('No loan goes by the name "lens_typo", so none was ended. On loan: lens_symbols'),
  });
  await pi.command("/toolbox return task_drop lens");
  expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, "task_add", "toolbox"]);
  expect((await pi.command("/toolbox return all")).text).toMatch(/^Gave back 1 tool/);
  expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, "toolbox"]);
  expect((await pi.command("/toolbox return all")).text).toBe("Nothing is on loan.");
});

test("on demand reads as on where --tools leaves the toolbox out, and /toolbox says so", async () => {
  const sandbox = await createSandbox(options);
  const { requests, stdout } = await sandbox.print(["--tools", "read,lens_uses", "/toolbox", "hi"]);
  expect(requests[0].tools).toEqual(["read", "lens_uses"]);
  expect(stdout).toContain("Pi was started without the toolbox tool");

  sandbox.model.reply(toolbox({ action: "activate", toolsets: ["lens"] }));
  const listed = await sandbox.print(["--tools", "read,lens_uses,toolbox", "hi"]);
  expect(listed.requests.map(({ tools }) => tools)).toEqual([
    ["read", "toolbox"],
    ["read", "lens_uses", "toolbox"],
  ]);
});

test.for(["fullscreen", "regular"])(
  "the %s interface draws calls, also after /reload, and ends a loan",
  async (mode) => {
    const sandbox = await createSandbox(options);
    const pi = await sandbox.terminal({ mode, cols: 80, rows: 40 });
    sandbox.model.reply(
      toolbox({ action: "search", query: "symbols\x1b]0;title\x07" }),
      toolbox({ action: "activate", toolsets: ["lens"] }),
      "Done looking",
    );
    pi.submit("look around");
    await pi.waitFor("Done looking");
    await pi.waitFor("toolbox search “symbols”");
    await pi.waitFor("◆ Borrowed 2 tools");
    pi.submit("/reload");
    await pi.waitFor("Reloaded");
    await pi.waitFor("◆ Borrowed 2 tools");

    pi.submit("/toolbox");
    await pi.waitFor(/→ ◆ lens_symbols +8 prompts left/);
    pi.resize(40, 24);
    await pi.waitFor(/^─{40}$/m);
    pi.press("enter");
    await pi.waitFor("Gave back 1 tool");
    pi.press("escape");
    await pi.waitForGone("return all");
    pi.submit("again");
    expect((await sandbox.waitForRequest(4)).tools).toEqual([...BUILT_INS, "lens_uses", "toolbox"]);
  },
);

test("a model that calls an absent tool learns why, and the history has each loan", async () => {
  const sandbox = await createSandbox({ extensions: { web: toolsExtension([readOnly("fetch"), "post"]) } });
  const pi = await sandbox.rpc();
  await pi.command("/tbox +web auto");
  await pi.command("/tbox tool post off");
  const borrow = toolbox({ action: "activate", tools: ["fetch"], ttl: 1 });
  sandbox.model.reply([{ tool: "fetch" }, { tool: "post" }, { tool: "typo" }], [borrow, { tool: "fetch" }]);
  const [, , { toolResults }] = await pi.prompt("look it up");
  expect(toolResults.map(({ text }) => text)).toEqual([
    expect.stringContaining("The tool fetch is on demand. Run it with the toolbox tool"),
    "Tool post not found\nThe tool post is switched off. Only the user can switch it on, with /tbox tool.",
    "Tool typo not found",
    expect.stringMatching(/^Borrowed 1 tool/),
    expect.stringContaining("The tool fetch is on demand."),
  ]);

  await pi.prompt();
  const { records } = JSON.parse((await pi.command("/blackbox text kind:toolset tool:fetch --json")).text);
  expect(records.map(({ title }) => title)).toEqual([
    "/tbox +web auto → web on demand",
    "toolbox activate fetch → lent fetch",
    "toolbox expiry → returned fetch",
  ]);
  expect(records[1].sections[0].text).toContain("Lent fetch: For “look it up”");
});

test("a rival for the name toolbox is given as the cause, not --tools", async () => {
  const sandbox = await createSandbox({
    extensions: { web: toolsExtension(["fetch"]), rival: toolsExtension(["toolbox"]) },
  });
  const { stdout } = await sandbox.print(["/tbox +web auto", "/tbox why +web", "/toolbox"]);
  expect(stdout.match(/another extension has a tool named toolbox/gi)).toHaveLength(3);
  expect(stdout).not.toContain("--tools");
});

import { expect, test } from "vitest";
import { extensions, extras, GROUPS, pins, sent } from "../support/fixtures/groups.ts";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension, until } from "../support/harness.ts";

const files = { [GROUPS]: { study: { toolsets: ["portal.learn", "tbox.mcp@slow"] }, none: { toolsets: [] } } };
const held = (name) => fixtureServer(name, ["ping"], { held: true });

test("focus holds over reload, resume, new extensions and late servers", async () => {
  const sandbox = await createSandbox({
    extensions: extensions(),
    files,
    mcp: { slow: held("slow"), late: held("late") },
  });
  const pi = await sandbox.rpc();
  const inFocus = ["learn", "mcp__slow__ping", "search"];
  expect((await pi.command("/tbox focus none")).text).toContain("is empty");
  await pi.command("/tbox focus study");
  sandbox.release("slow");
  sandbox.release("late");
  expect(await sent(pi)).toEqual(inFocus);

  for (const line of ["all on", "study off", "group study auto", "+lens on", "solo +lens", "tool search off"]) {
    const { text, level } = await pi.command(`/tbox ${line}`);
    expect(level, line).toBe("error");
    expect(text, line).toMatch(/focus off.*focus release.*defaults restore/);
  }
  sandbox.addExtension("newcomer", toolsExtension(["fresh"]));
  await pi.reload();
  await pi.waitForTool("mcp__slow__ping");
  expect(await sent(pi)).toEqual(inFocus);

  const session = await pi.sessionFile();
  await pi.close();
  expect(extras((await sandbox.print(["--session", session, "hi"])).requests[0])).toEqual(inFocus);
  const refocused = await sandbox.print(["--session", session, "--tbox", "+lens", "hi"]);
  expect(extras(refocused.requests[0])).toEqual(["zoom"]);
});

test.for([1, 2] as const)("focus off, release and solo, beside a v%i masking copy", async (version) => {
  const settings = { toolsetDefaults: pins({ "tbox.ext@notes": false }) };
  const sandbox = await createSandbox({ extensions: extensions(version), files, settings });
  const pi = await sandbox.rpc();
  await pi.command("/tbox +learn off");
  expect((await pi.command("/tbox focus off")).text).toContain("Focus is not on");
  expect(await sent(pi)).toEqual(["search", "zoom"]);

  await pi.command("/tbox focus +notes");
  await pi.reload();
  expect(await sent(pi)).toEqual(["jot"]);
  await pi.command("/tbox focus off");
  expect(await sent(pi)).toEqual(["learn", "search", "zoom"]);
  await pi.reload();
  expect(await sent(pi)).toEqual(["learn", "search", "zoom"]);

  await pi.command("/tbox focus +portal.web");
  await pi.command("/tbox focus release");
  await pi.command("/tbox +lens on");
  await pi.reload();
  expect(await sent(pi)).toEqual(["search", "zoom"]);

  expect((await pi.command("/tbox solo study")).text).toContain("Missing here: tbox.mcp@slow");
  sandbox.addExtension("newcomer", toolsExtension(["fresh"]));
  await pi.reload();
  expect(await sent(pi)).toEqual(["fresh", "learn", "search"]);
});

test("a cycle refuses focus release and leaves focus off working", async () => {
  const toolsets = [
    { id: "a", tools: ["tool_a"], requires: ["b"] },
    { id: "b", tools: ["tool_b"], requires: ["a"] },
  ];
  const cyclic = maskingExtension({ version: 2, toolsets });
  const pi = await (await createSandbox({ extensions: { cyclic, lens: toolsExtension(["zoom"]) } })).rpc();
  await pi.command("/tbox focus +a");
  const entries = await pi.entries();
  expect((await pi.command("/tbox focus release")).text).toContain("cycle");
  expect(await pi.entries()).toEqual(entries);
  expect(await sent(pi)).toEqual(["tool_a", "tool_b"]);
  await pi.command("/tbox focus off");
  expect(await sent(pi)).toEqual(["tool_a", "tool_b", "zoom"]);
});

test("--tbox covers a connecting server and a toolset that arrives in session_start", async () => {
  const tardy = toolsExtension([], `pi.on("session_start", () => registerTools(pi, ["tardy_tool"]));`);
  const sandbox = await createSandbox({ extensions: { ...extensions(), tardy }, mcp: { slow: held("slow") } });
  const running = sandbox.json(["--tbox", "+slow", "hi"]);
  await until(
    () => sandbox.journal("mcp-started").length > 0,
    () => "the server to start",
  );
  sandbox.release("slow");
  expect(extras((await running).requests[0])).toEqual(["mcp__slow__ping"]);
  expect(extras((await sandbox.print(["--tbox", "+tardy", "hi"])).requests[0])).toEqual(["tardy_tool"]);
});

test("--tbox starts each new session focused, and a reload keeps a focus left", async () => {
  const sandbox = await createSandbox({ extensions: extensions(1), files });
  const pi = await sandbox.rpc(["--tbox", "study"]);
  expect(await sent(pi)).toEqual(["learn", "search"]);
  await pi.command("/tbox focus off");
  await pi.reload();
  expect(await sent(pi)).toEqual(["jot", "learn", "search", "zoom"]);
  await pi.newSession();
  expect(await sent(pi)).toEqual(["learn", "search"]);
});

test("--tbox in the terminal focuses the first request, or says why not", async () => {
  const sandbox = await createSandbox({ extensions: extensions(), files });
  await sandbox.terminal({ args: ["--tbox", "study", "hi"] });
  expect(extras(await sandbox.waitForRequest(1))).toEqual(["learn", "search"]);
  const mistyped = await sandbox.terminal({ args: ["--tbox", "stduy"] });
  await mistyped.waitFor('Did you mean "study"?');
});

test.for([
  ["print", "stduy", {}, 'Unknown group "stduy". Did you mean "study"?'],
  ["json", "+nope", {}, 'Unknown toolset "+nope"'],
  ["print", "study", { PI_TOOLMASKING_DEFER: "1" }, "subagent of process 1"],
] as const)("--tbox fails before any request in %s mode with %s %j", async ([mode, word, env, cause]) => {
  const sandbox = await createSandbox({ extensions: extensions(), files, env });
  const result = await sandbox[mode](["--tbox", word, "hi", "again"]);
  expect(result).toMatchObject({ code: 1, requests: [], stderr: expect.stringContaining(cause) });
});

test("--tbox works in a subagent whose settings govern it", async () => {
  const settings = { piToolMasking: { childPolicy: "settings" } };
  const sandbox = await createSandbox({ extensions: extensions(), settings, env: { PI_TOOLMASKING_DEFER: "1" } });
  expect(extras((await sandbox.print(["--tbox", "+lens", "hi"])).requests[0])).toEqual(["zoom"]);
});

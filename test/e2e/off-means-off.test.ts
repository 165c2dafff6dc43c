import { describe, expect, test } from "vitest";
import { createSandbox, fixtureServer, memoryServer, toolsExtension } from "../support/harness.ts";
import { BUILT_INS } from "../support/toolbox.ts";

const NATIVE_CHANGES = {
  api: "anthropic-messages",
  compat: { supportsMidConvoSystemMessages: true, supportsMidConvoToolChanges: true },
} as const;
const SECRET = {
  name: "secret_tool",
  description: "SECRET declaration",
  promptSnippet: "SECRET snippet",
  promptGuidelines: ["SECRET guideline", "A shared guideline"],
};
const KEPT = { name: "kept", promptSnippet: "Kept snippet", promptGuidelines: ["A shared guideline"] };
const pinnedOff = (id) => ({ toolsetDefaults: { [`toolset-state:${id}`]: { enabled: false } } });

/** An owner with a tool of each kind that must stay asleep. It loads after us. */
const sleepy = toolsExtension(
  ["awake", "put_to_sleep", { name: "born_asleep", defaultActive: false }, { name: "later", exposure: "deferred" }],
  `pi.on("session_start", () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "put_to_sleep")));`,
);

describe("with no choice made", () => {
  test.for([{ api: "openai-completions" }, NATIVE_CHANGES] as const)("$api requests are bare Pi's", async (model) => {
    const extensions = { sleepy, secret: toolsExtension([SECRET]) };
    const sandbox = await createSandbox({ model, extensions, mcp: { memory: memoryServer() } });
    const bodies = async (bare) => {
      const { requests } = await sandbox.print(["--no-session", "one", "two"], { bare });
      return requests.map(({ raw }) => raw);
    };
    const ours = await bodies(false);
    expect(ours).toHaveLength(2);
    expect(ours[0]).toContain("mcp__memory__read_graph");
    expect(ours).toEqual(await bodies(true));
  });

  test("the anchor stays out of the request when another extension drops it mid-run", async () => {
    const narrow = toolsExtension(["kept"], `pi.on("turn_end", () => pi.setActiveTools(["read"]));`);
    const sandbox = await createSandbox({ model: NATIVE_CHANGES, extensions: { narrow } });
    sandbox.model.reply([{ tool: "kept" }]);
    const { requests } = await sandbox.print("go");
    expect(requests[1].tools).toEqual(["read"]);
    expect(requests[1].raw).not.toContain("tbox_anchor");
  });
});

describe("all off, then all on", () => {
  test.for([
    ["at once", false, false],
    ["with a resume, masked before the first request", true, false],
    ["with a resume, masked after it", true, true],
  ])("brings back what was active: %s", async ([, resumes, promptsFirst]) => {
    const sandbox = await createSandbox({ extensions: { sleepy }, mcp: { srv: fixtureServer("srv", ["ping"]) } });
    let pi = await sandbox.rpc();
    await pi.waitForTool("mcp__srv__ping");
    if (promptsFirst) await pi.prompt();
    await pi.command("/tbox all off");
    expect((await pi.prompt())[0].tools).toEqual(BUILT_INS);
    if (resumes) {
      const file = await pi.sessionFile();
      await pi.close();
      pi = await sandbox.rpc(["--session", file]);
      await pi.waitForTool("mcp__srv__ping");
      await pi.waitForStatus("● tbox 3 masked");
    }
    await pi.command("/tbox all on");
    expect((await pi.prompt())[0].tools).toEqual([...BUILT_INS, "awake", "mcp__srv__ping"]);
    await pi.waitForStatus("○ tbox");
    expect(pi.status()).toBe("○ tbox");
  });

  test("a pinned-off toolset wakes only what its owner left awake", async () => {
    const sandbox = await createSandbox({ extensions: { sleepy }, settings: pinnedOff("tbox.ext@sleepy") });
    const { requests } = await sandbox.print(["one", "/tbox +sleepy on", "two"]);
    expect(requests.map(({ tools }) => tools)).toEqual([BUILT_INS, [...BUILT_INS, "awake"]]);
  });
});

describe("a masked tool", () => {
  const EVENTS = [
    "session_start",
    "input",
    "before_agent_start",
    "agent_start",
    "turn_start",
    "context",
    "tool_call",
    "turn_end",
  ];
  const readdAtEveryEvent = toolsExtension(
    [KEPT],
    `for (const event of ${JSON.stringify(EVENTS)})
      pi.on(event, () => void pi.setActiveTools([...pi.getActiveTools(), "secret_tool"]));`,
  );
  const replaceWholeSet = toolsExtension(
    [KEPT],
    `for (const event of ["before_agent_start", "turn_end"])
      pi.on(event, () => void pi.setActiveTools(["read", "kept", "secret_tool"]));`,
  );
  const editSelection = toolsExtension(
    [KEPT],
    `pi.on("before_agent_start", (event) => void event.systemPromptOptions.selectedTools.push("secret_tool"));`,
  );
  const registerEachTurn = toolsExtension(
    [KEPT],
    `let count = 0;
    for (const event of ["before_agent_start", "turn_end"]) pi.on(event, () => registerTools(pi, ["extra_" + count++]));`,
  );
  const freezePrompt = toolsExtension(
    [KEPT],
    `pi.on("input", () => void pi.setActiveTools([...pi.getActiveTools(), "secret_tool"]));
    pi.on("before_agent_start", (event) => ({ systemPrompt: event.systemPrompt + "Be brief." }));`,
  );
  const TOOLS_FLAG = ["--tools", "read,kept,secret_tool"];

  test.for([
    ["is re-added at every event", readdAtEveryEvent, [], undefined],
    ["is re-added under --tools", readdAtEveryEvent, TOOLS_FLAG, undefined],
    ["is re-added under --tools, with native tool changes", readdAtEveryEvent, TOOLS_FLAG, NATIVE_CHANGES],
    ["is re-added under --tools before the prompt is frozen", freezePrompt, TOOLS_FLAG, undefined],
    ["comes with a whole new set", replaceWholeSet, [], NATIVE_CHANGES],
    ["is put in the prompt's selection", editSelection, [], NATIVE_CHANGES],
    ["is reactivated by registerTool under --tools", registerEachTurn, TOOLS_FLAG, undefined],
  ])("reaches no request and does not run when it %s", async ([, stubborn, flags, model]) => {
    const sandbox = await createSandbox({ model, extensions: { secret: toolsExtension([SECRET]), stubborn } });
    sandbox.model.reply([{ tool: "kept" }], [{ tool: "secret_tool" }], "done");
    const { requests } = await sandbox.print([...flags, "/tbox +secret off", "one", "two"]);

    expect(requests).toHaveLength(4);
    for (const { raw, tools, system } of requests) {
      expect(raw).not.toContain("SECRET");
      expect(tools).toContain("kept");
      expect(system).toContain("Kept snippet");
      expect(system).toContain("A shared guideline");
    }
    expect(sandbox.calls().map(({ tool }) => tool)).toEqual(["kept"]);
  });

  test("stays out when its extension registers it mid-run, and comes with on", async () => {
    const late = toolsExtension(["first"]).replace(
      "\n}",
      `\n pi.on("turn_end", () => registerTools(pi, [${JSON.stringify(SECRET)}]));\n}`,
    );
    const sandbox = await createSandbox({ extensions: { late } });
    sandbox.model.reply([{ tool: "read", args: { path: "none" } }], [{ tool: "secret_tool" }], "done");
    const { requests } = await sandbox.print(["/tbox +late off", "one", "/tbox +late on", "two"]);
    expect(requests.map(({ raw }) => raw.includes("SECRET"))).toEqual([false, false, false, true]);
    expect(sandbox.calls()).toEqual([]);
  });

  test.for([[[]], [["--tools", "read,mcp__*"]]])(
    "stays out of pi -p's first request while its server connects: %j",
    async ([flags]) => {
      const mcp = { "my-srv": fixtureServer("my-srv", [SECRET]), other: fixtureServer("other", ["ping"]) };
      const sandbox = await createSandbox({ mcp, settings: pinnedOff("tbox.mcp@my_srv") });
      sandbox.model.reply([{ tool: "mcp__my_srv__secret_tool" }]);
      const { requests } = await sandbox.print([...flags, "go"]);
      expect(requests[0].tools).toContain("mcp__other__ping");
      expect(requests.map(({ raw }) => raw.includes("SECRET"))).toEqual([false, false]);
      expect(sandbox.calls()).toEqual([]);
    },
  );

  test("is covered by all off before its server has connected", async () => {
    const registering = toolsExtension(
      [],
      `pi.registerMcpServer("added", ${JSON.stringify(fixtureServer("added", ["pong"], { held: true }))});`,
    );
    const sandbox = await createSandbox({
      trusted: true,
      extensions: { registering },
      mcp: {
        slow: fixtureServer("slow", ["nap"], { held: true }),
        scripted: fixtureServer("scripted", ["run"], { exposure: undefined }),
      },
      projectMcp: { local: fixtureServer("local", ["ping"], { held: true }) },
    });
    const pi = await sandbox.rpc();
    const { text } = await pi.command("/tbox all off");
    expect(text).toContain("Still reachable from scripts: scripted");

    const late = ["mcp__slow__nap", "mcp__local__ping", "mcp__added__pong"];
    for (const server of ["slow", "local", "added"]) sandbox.release(server);
    for (const tool of late) await pi.waitForTool(tool);
    expect((await pi.prompt())[0].tools.filter((name) => name.startsWith("mcp__"))).toEqual([]);
    await pi.command("/tbox all on");
    expect((await pi.prompt())[0].tools).toEqual(expect.arrayContaining(late));
  });

  test("cannot hang Pi in a fight with an extension that re-adds it from a microtask", async () => {
    const rival = toolsExtension(
      [],
      `pi.registerTool({ name: "rival", label: "", description: "", parameters: { type: "object", properties: {} }, execute() {},
        prepareLoadout({ declared }) {
          if (!declared.some(({ name }) => name === "secret_tool"))
            queueMicrotask(() => pi.setActiveTools([...pi.getActiveTools(), "secret_tool"]));
        } });`,
    );
    const sandbox = await createSandbox({ extensions: { secret: toolsExtension([SECRET]), rival } });
    const { requests, code } = await sandbox.print(["/tbox +secret off", "go"]);
    expect(code).toBe(0);
    expect(requests[0].raw).not.toContain("SECRET");
  });
});

import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fromFile } from "../support/fixtures/extensions.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PI_DIR } from "../support/sandbox.ts";
import { RISK, toolbox } from "../support/toolbox.ts";

const todo = fromFile(join(PI_DIR, "examples/extensions/todo.ts"));
const kit = `import { writeFile } from "node:fs/promises";
${toolsExtension(
  ["deploy", { name: "fail", error: "It broke." }, { name: "extra", defaultActive: false }],
  `const tool = (name, execute, more) => pi.registerTool({ name, label: name, description: name, parameters: { type: "object" }, execute, ...more });
  const said = (text) => ({ content: [{ type: "text", text }], details: { text } });
  tool("generate", async (_id, { text }) => {
    // Several steps, so that a read beside it would be first.
    await writeFile("draft.txt", text);
    await writeFile("made.txt", text);
    return said("Made.");
  }, { executionMode: "sequential" });
  tool("release", async (_id, _args, _signal, _update, ctx) => said(String((await ctx.executeTool("deploy", {})).isError)));
  pi.registerCommand("extra", { handler: async () => {
    const active = pi.getActiveTools();
    pi.setActiveTools(active.includes("extra") ? active.filter((name) => name !== "extra") : [...active, "extra"]);
  } });`,
)}`;
const guard = toolsExtension(
  [],
  `let taken = [];
  pi.registerCommand("plan", { handler: async (name) => {
    const active = pi.getActiveTools();
    taken.push(...active.filter((each) => each === name));
    pi.setActiveTools(active.filter((each) => each !== name));
  } });
  pi.registerCommand("build", { handler: async () => pi.setActiveTools([...pi.getActiveTools(), ...taken.splice(0)]) });
  pi.on("tool_call", ({ toolName, input }) => {
    if (toolName === "deploy" && input.input === "production") return { block: true, reason: "Not there." };
  });`,
);

const WORD = fc.constantFrom("one", "two", "production");
const CALLS = fc.oneof(
  WORD.map((input) => [{ tool: "deploy", args: { input } }]),
  WORD.map((text) => [{ tool: "todo", args: { action: "add", text } }]),
  fc.nat().map((text) => [
    { tool: "generate", args: { text: String(text) } },
    { tool: "read", args: { path: "made.txt" } },
  ]),
  fc.constantFrom("fail", "extra", "release").map((tool) => [{ tool, args: {} }]),
);
const EVENT = fc.constantFrom(
  ...["/plan deploy", "/plan generate", "/build", "/extra"],
  ...["/tbox tool deploy off", "/tbox tool deploy on"],
  ...["reload", "resume", "back", "compact"],
);
const STEP = fc.record({
  event: EVENT,
  calls: fc.array(CALLS, { minLength: 1, maxLength: 3 }).map((all) => all.flat()),
});
/** After every step, so that no loss of state or of a guard goes unseen. */
const PROBES = [
  { tool: "deploy", args: {} },
  { tool: "todo", args: { action: "list" } },
];

/** All that tools, neighbours and the model can see of a story, with every toolset declared or on demand. */
async function play(isOnDemand, first, steps) {
  const sandbox = await createSandbox({ extensions: { todo, kit, guard } });
  let pi = await sandbox.rpc();
  await pi.command(first);
  if (isOnDemand) await pi.command("/tbox profile lean");
  await pi.prompt();
  const leaves = [await pi.leafId()];
  const moves = {
    reload: () => pi.reload(),
    back: () => pi.tree(leaves.at(-2) ?? leaves[0]),
    compact: async () => [await pi.prompt(), await pi.compact()],
    async resume() {
      const file = await pi.sessionFile();
      await pi.close();
      pi = await sandbox.rpc(["--session", file]);
    },
  };
  const seen = [];
  for (const { event, calls } of steps) {
    await (moves[event]?.() ?? pi.command(event));
    const asked = [...calls, ...PROBES];
    const routed = ({ tool, args }) =>
      isOnDemand && tool !== "read" ? toolbox({ action: "call", tool, arguments: args, ...RISK }) : { tool, args };
    sandbox.model.reply(asked.map(routed));
    const [request] = await pi.prompt();
    expect(request.tools.includes("release")).toBe(!isOnDemand);
    const results = (await pi.entries()).filter(({ message }) => message?.role === "toolResult").slice(-asked.length);
    const active = (await pi.activeTools()).filter((name) => name !== "toolbox").sort();
    seen.push({ event, active, results: results.map(({ message }) => outcomeOf(message)) });
    leaves.push(await pi.leafId());
  }
  expect(pi.errors()).toEqual([]);
  await pi.close();
  return seen;
}

/** Pi and toolbox have their own words for a tool that is out of reach. */
function outcomeOf({ toolName, content, details, isError }) {
  return /^(Refused: |Tool \w+ not found)/.test(content[0].text) ? "not run" : { toolName, content, details, isError };
}

test("a tool behaves the same declared and on demand", async () => {
  const story = fc.tuple(fc.constantFrom("/plan deploy", "/build"), fc.array(STEP, { minLength: 16, maxLength: 16 }));
  const property = fc.asyncProperty(fc.noBias(story), async ([first, steps]) => {
    const [declared, onDemand] = await Promise.all([play(false, first, steps), play(true, first, steps)]);
    expect(onDemand).toEqual(declared);
  });
  const seed = Number(process.env.TBOX_TEST_SEED ?? 1);
  await fc.assert(property, { seed, numRuns: 2, endOnFailure: true, includeErrorInReport: true });
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { charsPerTokenIn, claimedGrowth, keepsPrefix, setupChars } from "../support/prefix.ts";
import { readOnly, toolbox } from "../support/toolbox.ts";

const sections = { supportsMidConvoSystemMessages: true };
const MODELS = {
  completions: { api: "openai-completions" },
  "completions with sections": { api: "openai-completions", compat: sections },
  "completions with additions": {
    api: "openai-completions",
    compat: { ...sections, supportsMidConvoToolAdditions: true },
  },
  anthropic: { api: "anthropic-messages", compat: { supportsMidConvoToolChanges: true } },
  "anthropic with changes": { api: "anthropic-messages", compat: { ...sections, supportsMidConvoToolChanges: true } },
  "responses with search": { api: "openai-responses", compat: { ...sections, supportsToolSearch: true } },
  "responses with changes": { api: "openai-responses", compat: { ...sections, supportsAdditionalTools: true } },
};

const handling = (event, handler) => ({ neighbour: toolsExtension([], `pi.on("${event}", ${handler});`) });
const extending = handling("before_agent_start", `({ systemPrompt }) => ({ systemPrompt: systemPrompt + " Rhyme." })`);
const copying = handling("context", "({ messages }) => ({ messages: messages.map((each) => ({ ...each })) })");
const NEIGHBOURS = {
  nobody: {},
  "a longer prompt": { after: extending },
  "a longer prompt, first": { before: extending },
  "its own prompt": { after: handling("before_agent_start", `() => ({ systemPrompt: "Rhyme." })`) },
  "a new context": { before: copying },
  "a guideline": {
    after: handling("before_agent_start", `(event) => void event.systemPromptOptions.promptGuidelines.push("Rhyme.")`),
  },
};

const guidelines = (name, count) =>
  Array.from({ length: count }, (_, at) => `${name} ${at}: ${"mind this. ".repeat(9)}`);
const parameters = { type: "object", properties: {}, $defs: { unused: { description: "Unused. ".repeat(60) } } };
const extensions = {
  web: toolsExtension([
    {
      ...readOnly("web_get", "Gets a page. ".repeat(30)),
      promptSnippet: "Get",
      promptGuidelines: guidelines("Web", 2),
    },
    { name: "web_put", parameters, outputSchema: { type: "object", properties: { size: { type: "number" } } } },
  ]),
  notes: toolsExtension([{ name: "note", promptSnippet: "Take a note", promptGuidelines: guidelines("Note", 40) }]),
  tiny: toolsExtension([readOnly("tiny", "Small.")]),
  helper: toolsExtension([{ name: "resize", exposure: "codemode", description: "Resizes. ".repeat(30) }]),
};
const COMMAND_TOOL = `usage = 'await tools.greet("${"name ".repeat(40)}")'\ncommand = "node"\ndefer_loading = false\n`;

const each = (...lists) => fc.tuple(...lists.map((list) => fc.constantFrom(...list))).map((words) => words.join(" "));
const STATES = ["on", "off", "auto"];
const BORROW = "borrow, then /toolbox return all";
const TOGGLE = each(["/tbox"], ["+web", "+notes", "+tiny", "all"], STATES);
const COMMANDS = fc.oneof(
  { weight: 3, arbitrary: TOGGLE },
  fc.tuple(TOGGLE, TOGGLE).map((pair) => pair.join(" & ")),
  { weight: 2, arbitrary: each(["/tbox"], ["+greet", "tool resize", "tool web_put", "slim"], ["on", "off"]) },
  each(["/tbox"], ["focus +web", "focus off", "focus release", "solo +notes", "defaults restore"]),
  each(["/tool-discipline"], ["on", "off"]),
  fc.constant(BORROW),
);

async function start(model, neighbour, codemode) {
  const { before, after } = NEIGHBOURS[neighbour];
  const sandbox = await createSandbox({
    model: MODELS[model],
    extensions: { ...extensions, ...after },
    extensionsBefore: before,
    settings: { codemode: { mode: codemode === "only" ? "only" : "on", inlineBudget: 3000 } },
    files: codemode === "none" ? {} : { "../agent/dynamic-tools/greet.toml": COMMAND_TOOL },
  });
  sandbox.model.counts = "cache";
  // There a request can shrink by more, as the lines of a tool that came on go with the next change.
  const drifts = codemode === "only" && neighbour.startsWith("a longer prompt");
  return { sandbox, drifts, pi: await sandbox.rpc() };
}

/** Runs each command between two requests, and holds its reply against them. Gives what each added. */
async function walk({ sandbox, drifts, pi }, commands) {
  const growths = [];
  await pi.prompt();
  for (const [at, command] of commands.entries()) {
    if (command === BORROW) {
      await pi.command("/tbox +web auto");
      sandbox.model.reply(toolbox({ action: "activate", tools: ["web_get"], reason: "To read a page" }));
      await pi.prompt();
      await pi.prompt();
    }
    const last = sandbox.model.last;
    const replies = [];
    for (const line of command === BORROW ? ["/toolbox return all"] : command.split(" & "))
      replies.push((await pi.command(line)).text);
    const text = replies.at(-1);
    const rate = await charsPerTokenIn(pi);
    const [next] = await pi.prompt();
    const growth = setupChars(next) - setupChars(last);
    // Slim gives its standing figure, also when it was on or off already.
    const [, verb, figure] = (growth !== 0 && /Slim is .*(saves|would save) ([\d,]+)/.exec(text)) || [];
    const slimmed = figure ? Number(figure.replace(",", "")) * rate * (verb === "saves" ? -1 : 1) : 0;
    const claimed = replies.reduce((sum, reply) => sum + claimedGrowth(reply, rate), slimmed);
    const story = `${commands.slice(0, at + 1).join("; ")}\n${text}\nIt grew by ${growth}`;
    expect(text.includes("re-bills"), story).toBe(!keepsPrefix(last, next));
    if (claimed < 0) expect(growth, story).toBeLessThan(0);
    const error = drifts ? growth - claimed : Math.abs(growth - claimed);
    expect(error, story).toBeLessThan(100 + Math.abs(growth) * 0.05);
    if (text.includes("Still sent")) expect(next.raw, story).toContain(/declarations of (\w+)/.exec(text)[1]);
    growths.push({ growth, next });
  }
  return growths;
}

const SEED = Number(process.env.TBOX_TEST_SEED ?? 1);
const RUNS = 2;

test.for(Object.keys(MODELS))("on %s, every reply foretells the next request", { timeout: 120_000 }, async (model) => {
  const neighbours = fc.oneof(fc.constant("nobody"), fc.constantFrom(...Object.keys(NEIGHBOURS)));
  const commands = fc.array(COMMANDS, { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(
    fc.noBias(fc.tuple(neighbours, fc.constantFrom("none", "on", "only"), commands)),
    async ([neighbour, codemode, lines]) => {
      const session = await start(model, neighbour, codemode);
      await walk(session, lines);
      await session.pi.close();
    },
  );
  const seed = SEED * 100 + Object.keys(MODELS).indexOf(model);
  await fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true });
});

test.for(["a longer prompt", "a new context"])("beside %s, native tool changes keep nothing", async (neighbour) => {
  const session = await start("anthropic with changes", neighbour, "none");
  const [{ growth }] = await walk(session, ["/tbox +web off"]);
  expect(growth).toBeLessThan(0);

  await session.pi.reload();
  const { text } = await session.pi.command("/tbox +tiny off");
  expect(text).toContain("re-bills");
  expect(text).not.toContain("Still sent");
});

test("a longer prompt keeps the lines of a tool that codemode lists from now on, until tools next change", async () => {
  const session = await start("completions", "a longer prompt", "only");
  await walk(session, ["/tbox +notes off", "/tbox +notes on", "/tbox +notes on", "/tbox +tiny off"]);
});

test("a new command tool says that it re-bills only where it brings codemode", async () => {
  const { sandbox, pi } = await start("completions", "nobody", "none");
  await pi.prompt();
  for (const [name, isLost] of [
    ["one", true],
    ["two", false],
  ]) {
    const last = sandbox.model.last;
    const { text } = await pi.command(`/dynamic-tools new ${name}`);
    expect([text.includes("re-bills"), keepsPrefix(last, (await pi.prompt())[0])]).toEqual([isLost, !isLost]);
  }
});

test("the screen's keys say what they re-bill, also where no tool is added or removed", async () => {
  const sandbox = await createSandbox({ extensions });
  const pi = await sandbox.terminal({ cols: 120, rows: 40 });
  sandbox.model.reply("Answered");
  pi.submit("/tbox all off");
  await pi.waitFor("Turned off");
  pi.submit("/tbox +web auto");
  await pi.waitFor("Now on demand");
  pi.submit("hi");
  await pi.waitFor("Answered");
  pi.submit("/tbox list");
  await pi.waitFor("tiny  extension");
  pi.type("ext@tiny");
  await pi.waitForGone("notes  extension");
  pi.press("tab");
  await pi.waitFor("re-bills");
});

test.for([
  ["completions with sections", "none", -500],
  ["anthropic with changes", "none", 600],
  ["anthropic with changes", "only", 600],
])("on %s with codemode %s, a toggle does not send a section again", async ([model, codemode, most]) => {
  const session = await start(model, "nobody", codemode);
  const [off, on] = await walk(session, ["/tbox +web off", "/tbox +web on"]);
  // Before Pi 1.9 the listing is in codemode's description, which can only be sent whole.
  if (codemode === "none" || off.next.system.includes("<codemode>")) expect(off.growth).toBeLessThan(most);
  expect(on.next.system.split("Note 39").length).toBeLessThanOrEqual(2);

  const file = await session.pi.sessionFile();
  await session.pi.close();
  const resumed = await session.sandbox.rpc(["--session", file]);
  expect(keepsPrefix(on.next, (await resumed.prompt())[0])).toBe(true);
});

test("a section that a neighbour changes goes out as Pi sends it", async () => {
  const neighbour = handling(
    "before_agent_start",
    "({ prompt, systemPromptOptions }) => void systemPromptOptions.promptGuidelines.push(prompt)",
  );
  const sandbox = await createSandbox({
    model: MODELS["anthropic with changes"],
    extensions: { ...extensions, ...neighbour },
  });
  const [bare, ours] = [await sandbox.print(["one", "two"], { bare: true }), await sandbox.print(["one", "two"])];
  expect(ours.requests[1].raw).toContain("Updated system prompt section");
  expect(ours.requests[1].raw).toBe(bare.requests[1].raw);
});

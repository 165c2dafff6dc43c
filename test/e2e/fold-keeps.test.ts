import { describe, expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { idIn, isNote } from "../support/reader.ts";
import { resultOf, script } from "../support/toolbox.ts";

const TOKEN = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
const read = (path) => ({ tool: "read", args: { path } });
const bash = (command) => ({ tool: "bash", args: { command } });
const recall = (id) => ({ tool: "tbox_recall", args: { id } });
const long = (seed) => filler(3_000, seed);

/** Everything that may be folded is, as soon as the model has answered it. */
async function start({ model = {}, args = [], ...options } = {}) {
  const sandbox = await createSandbox({
    ...options,
    model: { cost: { input: 1, cacheRead: 1 }, ...model },
    settings: { tbox: { fold: true, folding: { recentChars: 0 } } },
  });
  const pi = await sandbox.rpc(args);
  /** Gives the request of the prompt after the one that makes these calls. */
  const afterwards = async (...replies) => {
    sandbox.model.reply(...replies);
    await pi.prompt();
    return (await pi.prompt())[0];
  };
  const call = async (reply) => {
    sandbox.model.reply(reply);
    return resultOf((await pi.prompt())[1]);
  };
  const summarised = async () => {
    const seen = sandbox.model.requests.length;
    await pi.compact();
    return JSON.stringify(sandbox.model.requests.slice(seen).map(({ body }) => body));
  };
  return { sandbox, pi, afterwards, call, summarised };
}

describe("what stays whole", () => {
  test("the user's words, from any tool that asked them, in requests, after a resume and in a summary", async () => {
    const words = `${long(1)} Never touch production.`;
    const asker = toolsExtension(
      [
        { name: "question", result: `${long(2)} Nor staging.` },
        { name: "scan", result: long(3) },
      ],
      `pi.registerTool({ name: "pick_target", label: "", description: "Picks.", parameters: { type: "object", properties: {} },
        execute: async (_id, _args, _signal, _update, ctx) => ({ content: [{ type: "text", text: await ctx.ui.input("Where?") }] }) });`,
    );
    const { sandbox, pi, summarised } = await start({
      extensions: { asker },
      files: { "a.txt": long(4) },
      model: { contextWindow: 8_000 },
    });
    const reads = Array(8).fill(read("a.txt"));
    sandbox.model.reply([{ tool: "pick_target" }, read("a.txt")], { tool: "question" }, { tool: "scan" }, ...reads);
    pi.answer(words);
    await pi.prompt();
    const [request] = (
      await sandbox.print(["--session", sandbox.write("../copy.jsonl", sandbox.read(await pi.sessionFile())), "hi"])
    ).requests;
    expect(request.toolResults.slice(0, 4).map(isNote)).toEqual([false, true, false, true]);
    await pi.prompt();
    const summary = await summarised();
    expect(summary).not.toContain("[User]: The result");
    expect(
      ["Never touch production.", "Nor staging.", "[Folded read"].filter((text) => !summary.includes(text)),
    ).toEqual([]);
  });

  test("plans, reports, instructions and the latest list of things to do", async () => {
    const tools = ["update_plan", "subagent", "TodoWrite"].map((name, at) => ({ name, result: long(at) }));
    const staying = [
      "AGENTS.md",
      "pkg/CLAUDE.md",
      "docs/plans/auth.md",
      "kit/pdf/SKILL.md",
      "kit/pdf/docs/forms.md",
      "docs/tasks.md",
    ];
    const folding = ["kit/pdf/fill.py", "README.md"];
    const { afterwards } = await start({
      extensions: { kit: toolsExtension([...tools, { name: "get_subagent_result", result: filler(90_000, 1) }]) },
      files: Object.fromEntries([...staying, ...folding].map((path, at) => [path, long(at)])),
    });
    const { toolResults } = await afterwards(
      [{ tool: "TodoWrite" }, ...folding.map(read)],
      [...staying.map(read), bash("cd kit/pdf && cat docs/forms.md"), ...tools.map(({ name }) => ({ tool: name }))],
      { tool: "get_subagent_result" },
    );
    expect(toolResults.map(isNote)).toEqual([true, true, true, ...Array(11).fill(false)]);
    expect(toolResults.at(-1).text).toBe(filler(90_000, 1));
  });
});

test("a note says that its call failed", async () => {
  const { afterwards } = await start();
  const check = bash("seq 500; test -e done");
  const { toolResults } = await afterwards(check, bash("touch done"), check);
  expect([toolResults[0], toolResults[2]].map((note) => [isNote(note), note.text.includes("failed")])).toEqual([
    [true, true],
    [true, false],
  ]);
});

describe.for(["context", "context_with_system"])("beside an extension that edits requests in %s", (event) => {
  test.for(["openai-completions", "anthropic-messages"])("no note has what it masks in a call: %s", async (api) => {
    const masker = toolsExtension(
      [],
      String.raw`pi.on("${event}", ({ messages }) => ({ messages: JSON.parse(JSON.stringify(messages).replace(/ghp_\w{36}/g, "***")) }));`,
    );
    const { sandbox, afterwards } = await start({ extensions: { masker }, model: { api } });
    const { toolResults } = await afterwards(bash(`TOKEN=${TOKEN} seq 500`), bash("seq 600"));
    expect(toolResults.map(({ text }) => text.split(",")[0])).toEqual(["[Folded bash", "[Folded bash seq 600"]);
    expect(sandbox.model.requests.filter(({ raw }) => raw.includes("ghp_"))).toEqual([]);
  });

  test("no recall gives what it withholds, also after a compaction and a resume", async () => {
    const censor = toolsExtension(
      [{ name: "vault", result: `${TOKEN} ${long(1)}` }],
      `pi.on("${event}", ({ messages }) => ({ messages: messages.map((message) =>
        message.toolName === "vault" ? { ...message, content: [{ type: "text", text: "Withheld. ".repeat(50) }] } : message) }));`,
    );
    const { sandbox, pi, afterwards, call } = await start({ extensions: { censor }, files: { "a.txt": long(2) } });
    await afterwards({ tool: "vault" }, read("a.txt"));
    const [vault, plain] = (await pi.entries()).filter(({ message }) => message?.role === "toolResult");
    expect(await call(recall(vault.id))).toMatch(event === "context" ? /^Withheld\./ : /^Another extension keeps/);
    expect(sandbox.model.requests.filter(({ raw }) => raw.includes(TOKEN))).toEqual([]);

    await pi.compact();
    sandbox.model.reply([recall(vault.id), recall(plain.id)]);
    const { requests } = await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
    expect(requests[1].toolResults.slice(-2).map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Another extension keeps/),
      long(2),
    ]);
  });
});

test.for(["openai-completions", "anthropic-messages", "openai-responses"])(
  "with no neighbour, nothing counts as changed: %s",
  async (api) => {
    const odd = toolsExtension([
      { name: "odd", result: " half \ud83d of a pair\n" },
      { name: "mute", result: "" },
    ]);
    const { pi, afterwards } = await start({ extensions: { odd }, model: { api } });
    const twins = ["seq 300", 'echo "a\tb"; exit 1'].map((command) => ({ ...bash(command), id: "same" }));
    await afterwards([{ tool: "odd", args: { input: "é\n" } }, { tool: "mute" }], twins);
    expect(await pi.entries("tbox-altered")).toEqual([]);
  },
);

test("a note no longer quotes what a neighbour has since replaced for good", async () => {
  const redactor = toolsExtension(
    [],
    `pi.on("agent_before_settle", ({ entries, context }) => {
      const { sourceEntry } = context.contextEntries.find(({ messages }) => messages[0]?.role === "toolResult");
      const edit = { type: "context_edit", targetId: sourceEntry.id, replacement: { content: "[redacted]" } };
      return globalThis.redacts ? { entries: [...entries, edit] } : undefined;
    });`,
  );
  const { pi, afterwards } = await start({ extensions: { redactor }, files: { ".env": `${long(1)} ${TOKEN}` } });
  expect(resultOf(await afterwards(read(".env")))).toMatch(new RegExp(`^\\[Folded .*${TOKEN}`));
  await pi.evaluate("globalThis.redacts = true");
  expect((await afterwards()).raw).not.toContain(TOKEN);
});

test("a cut splits no secret", async () => {
  const { call } = await start({
    extensions: { kit: toolsExtension([{ name: "dump", result: `${TOKEN}\n`.repeat(3_000) }]) },
  });
  const lines = (await call({ tool: "dump" })).split("\n");
  expect(lines.filter((line) => line !== TOKEN && line !== "")).toEqual([
    expect.stringMatching(/^\[The middle is cut/),
  ]);
});

test("a result with a picture folds on a model that takes none", async () => {
  const camera = toolsExtension(
    [],
    `pi.registerTool({ name: "shoot", label: "", description: "Shoots.", parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "word ".repeat(999) }, { type: "image", data: "AAAA", mimeType: "image/png" }] }) });`,
  );
  const { afterwards } = await start({ extensions: { camera } });
  expect((await afterwards({ tool: "shoot" })).toolResults.map(isNote)).toEqual([true]);
});

test("no marker of ours goes into a file, and a text about markers still does", async () => {
  const file = filler(90_000, 1);
  const { sandbox, call, afterwards } = await start({
    args: ["--tools", "fetch_file,write,edit,bash,codemode,tbox_recall"],
    extensions: { kit: toolsExtension([{ name: "fetch_file", result: file }]) },
    files: { "big.txt": file, "small.txt": "old" },
  });
  const cut = await call({ tool: "fetch_file" });
  const lastPage = await call({ tool: "tbox_recall", args: { id: idIn(cut), offset: 89_000 } });
  const note = (await afterwards()).toolResults[0].text;
  const writes = [
    { tool: "write", args: { path: "big.txt", content: cut } },
    { tool: "write", args: { path: "big.txt", content: lastPage } },
    { tool: "edit", args: { path: "small.txt", edits: [{ oldText: "old", newText: note }] } },
    bash(`cat > big.txt <<'END'\n${note}\nEND`),
    script(`await tools.write({ path: "big.txt", content: ${JSON.stringify(note)} })`),
  ];
  for (const write of writes) expect(await call(write)).toContain(`Get it with tbox_recall {"id":"${idIn(cut)}"}`);
  expect([sandbox.read("big.txt"), sandbox.read("small.txt")]).toEqual([file, "old"]);

  const example = '[Folded read a.ts, 8,214 chars: tbox_recall {"id":"5f3a9c01"}]';
  await call({ tool: "write", args: { path: "small.txt", content: example } });
  expect(sandbox.read("small.txt")).toBe(example);
});

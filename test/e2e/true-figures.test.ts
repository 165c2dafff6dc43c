// The figures stay true through what happens in a real session: another model, an abort, a resume, a branch.
import { expect, test } from "vitest";
import { startOn } from "../support/several-models.ts";

const COMPACTING = { settings: { compaction: { enabled: true, keepRecentTokens: 8_000 } } };

const expectNear = (shown, real) => expect(Math.abs(shown / real - 1), `${shown} for ${real}`).toBeLessThan(0.08);
const numberIn = (text, pattern) => Number(text.match(pattern)[1].replaceAll(",", ""));

/** Does the same work without and with a command. Gives both sessions, and the dollars between their bills. */
async function compare(first, options, command, work) {
  const [plain, changed] = [await startOn(first, options), await startOn(first, options)];
  await changed.tell(command);
  for (const session of [plain, changed]) await work(session);
  return { plain, changed, saved: (await plain.cost()) - (await changed.cost()) };
}

test("another model counts the tools anew as it does the rest, also if they change with it", async () => {
  const session = await startOn("claude");
  await session.read(16, 9_000);
  const declarations = await session.part("declarations");
  await session.select("gpt");
  const { request } = await session.view("status");
  const before = await session.next();
  expectNear(request.tokens, before.tokens);
  expectNear(await session.part("declarations"), (declarations * 2.8) / 4);

  const removed = numberIn(await session.tell("+kit off"), /−([\d,]+) tokens/);
  await session.select("claude");
  await session.next();
  expectNear((await session.part("declarations")) + (removed * 4) / 2.8, declarations);
  expect(await session.part("declarations")).toBeGreaterThan(800);
});

test("a model that the session comes back to has its reasoning and its cache again", async () => {
  const { plain, changed, saved } = await compare("claude", {}, "fold on", async ({ read, select }) => {
    await read(22, 9_000);
    await select("gpt");
    await read(3, 6_000);
    await select("claude");
    await read(16, 9_000);
  });
  expectNear(await plain.part("thinking"), 39 * 300);
  expectNear((await plain.view("spend --session")).whatIf.find(({ command }) => command === "fold on").saving, saved);
  expectNear(await changed.saved("fold"), saved);
});

test.for(["claude", "bound"])("results with fewer tokens than expected are no dropped reasoning: %s", async (model) => {
  const session = await startOn(model);
  await session.read(8, 9_000);
  expectNear(await session.part("thinking"), 8 * 300);
});

test("reasoning that a switch drops is not billed again", async () => {
  const session = await startOn("bound", { thinks: 2_000 });
  await session.read(8, 3_000);
  const rebilled = numberIn(await session.tell("+kit off"), /once: about ([\d,]+)/);
  expectNear(rebilled, (await session.next()).anew);
});

test("a switch whose request was aborted is taken back at its true size", async () => {
  const session = await startOn("claude");
  await session.read(3, 6_000);
  const removed = numberIn(await session.tell("+kit off"), /−([\d,]+) tokens/);
  await session.during(() => session.pi.send({ type: "abort" }));
  expectNear(numberIn(await session.tell("+kit on"), /\+([\d,]+) tokens/), removed);
  expectNear((await session.view("status")).request.tokens, (await session.next()).tokens);
});

test("a resumed session knows that its requests were not slimmed", async () => {
  const session = await startOn("claude");
  await session.read(3, 6_000);
  const { tokens } = (await session.view("chars")).slim;
  const file = await session.pi.sessionFile();
  await session.tell("slim on");
  await session.pi.close();
  session.pi = await session.sandbox.rpc(["--session", file]);
  expectNear((await session.view("chars")).slim.tokens, tokens);
  expect(await session.tell("slim off")).not.toContain("re-bills");
  expect((await session.next()).anew).toBeLessThan(1_000);
});

test("a cap's saving holds through a turn that overshoots it, and a model without one", async () => {
  const { changed, saved } = await compare("gpt", COMPACTING, "cap 60k", async ({ pi, model, read, reads, select }) => {
    await read(16, 12_000);
    model.reply(reads(4, 45_000));
    await pi.prompt();
    await read(8, 9_000);
    await select("claude");
    await read(3, 6_000);
  });
  expectNear(await changed.saved("cap"), saved);
  await changed.select("gpt");
  expectNear(numberIn(await changed.tell("cap"), /saved .* \(\$([\d.]+)/), saved);
});

test("after /tree, fold says that it speaks of one branch, and Spend names the move as a cause", async () => {
  const session = await startOn("claude", { tbox: { fold: true, folding: { recentChars: 0 } } });
  await session.read(1, 500);
  await session.read(14, 9_000);
  await session.tell("fold now");
  await session.next();
  expect(await session.tell("fold")).not.toContain("this branch");
  const result = (await session.pi.entries()).filter(({ message }) => message?.role === "toolResult")[1];
  await session.pi.tree(result.id);
  session.loseCache();
  await session.next();
  expect(await session.tell("fold")).toContain("That is for this branch.");
  const { details } = (await session.view("spend --session")).parts.find(({ id }) => id === "lost");
  expect(details.map(({ id }) => id)).toContain("branch");
});

test("a short visit to another model, on which results are folded, saves no more than it does", async () => {
  const { changed, saved } = await compare("claude", {}, "fold on", async ({ read, select, next }) => {
    for (let visit = 0; visit < 3; visit++) {
      await read(8, 9_000);
      await select("gpt");
      await next();
      await select("claude");
    }
    await read(3, 3_000);
  });
  expectNear(await changed.saved("fold"), saved);
});

test("what is folded while a request is under way counts from the next one", async () => {
  const session = await startOn("claude", { tbox: { fold: true, folding: { recentChars: 1_000_000 } } });
  await session.read(8, 6_000);
  await session.during(() => session.tell("fold now"));
  const folded = await session.next();
  const { tokens } = (await session.view("status")).fold;
  expect((await session.view("spend --session")).parts.find(({ id }) => id === "lost").details).toMatchObject([
    { id: "batch" },
  ]);
  await session.tell("fold off");
  expectNear(tokens, (await session.next()).tokens - folded.tokens);
});

test("a tool that is off also saves what each lost cache would have billed for it", async () => {
  const { plain, changed, saved } = await compare("claude", {}, "tool spare off", async ({ read, loseCache }) => {
    for (let losses = 0; losses < 4; losses++) {
      await read(2, 3_000);
      loseCache();
    }
  });
  expectNear(
    (await plain.view("spend --session")).whatIf.find(({ command }) => command === "tool spare off").saving,
    saved,
  );
  expectNear(await changed.saved("off"), saved);
});

test("a compaction drops the declarations that a provider went on billing", async () => {
  const session = await startOn("appending");
  await session.read(5, 6_000);
  const declarations = await session.part("declarations");
  await session.tell("+kit off");
  await session.next();
  expectNear(await session.part("declarations"), declarations);
  await session.pi.compact();
  await session.next();
  expect(await session.part("declarations")).toBeLessThan(declarations / 5);
  expectNear(
    numberIn(await session.tell("+kit on"), /\+([\d,]+) tokens/),
    declarations - (await session.part("declarations")),
  );
});

test("a result that was cut for a small window counts whole on a large one", async () => {
  const session = await startOn("small", { tbox: { fold: true } });
  await session.read(1, 45_000);
  expect((await session.view("status")).fold.results).toBe(1);
  await session.select("claude");
  await session.next();
  expect((await session.view("status")).fold.results).toBe(0);
  expectNear(await session.part("results"), 45_000 / 2.8);
});

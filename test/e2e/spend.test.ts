import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answersIn, partIn, recorded, sum } from "../spend/support.ts";
import { FORTY_SKILLS, skillFiles } from "../support/fixtures/skills.ts";
import { createSandbox, toolsExtension, until } from "../support/harness.ts";
import { madeLines, sessionId, writeSession } from "../support/made-history.ts";
import { CLAUDE } from "../support/model/claude.ts";

const DAY_MS = 86_400_000;
const MODEL = { id: "priced", cost: CLAUDE.cost };
const AS_RECORDED = { ...CLAUDE, provider: "local", id: MODEL.id, api: "openai-completions" };
const SPARE = { name: "spare", description: "Never needed. ".repeat(900) };

/** Two long sessions of this week, of which one is this project's, and one from before the last 30 days. */
async function sandboxWithHistory(options = {}) {
  const sandbox = await createSandbox({ model: MODEL, extensions: { kit: toolsExtension([SPARE]) }, ...options });
  const files = [
    [7, sandbox.projectDir, 2],
    [19, "/elsewhere", 3],
    [3, "/elsewhere", 45],
  ].map(([seed, project, daysAgo]) =>
    madeLines({
      ...{ seed, project, startedAt: Date.now() - daysAgo * DAY_MS, requests: 150 },
      ...{ model: AS_RECORDED, idleTools: { spare: 12_000 } },
    }),
  );
  const paths = files.map((lines) => writeSession(sandbox.agentDir, lines));
  return { sandbox, files, paths };
}

const spendIn = async (pi, flags = "") => JSON.parse((await pi.command(`/tbox spend --json ${flags}`)).text);

test("spend reads every project's history, and each of its steps is a command that works", async () => {
  const { sandbox, files, paths } = await sandboxWithHistory({ settings: { compaction: undefined } });
  const before = paths.map((path) => readFileSync(path, "utf8"));
  const pi = await sandbox.rpc();
  const report = await spendIn(pi);
  expect(report.total.cost).toBeCloseTo(recorded([...files[0], ...files[1]]), 9);
  expect(pi.statuses("tbox-spend").slice(-2)).toEqual(["Reading sessions: 100%", undefined]);
  expect((await spendIn(pi, "--since all")).total.cost).toBeCloseTo(recorded(files.flat()), 9);
  expect((await spendIn(pi, "--project --since=7d")).sessions).toMatchObject([{ id: sessionId(7), path: paths[0] }]);
  expect(await pi.command("/tbox spend --since soon")).toMatchObject({
    level: "error",
    text: expect.stringContaining('"soon" is no period'),
  });
  for (const line of ["/tbox cost", "/tbox Usage", "/tbox cost --since 7d"])
    expect((await pi.command(line)).text, line).toContain("Did you mean /tbox spend");
  expect((await pi.command("/tbox spend --session")).text).toContain("This session has made no request");

  const { text } = await pi.command("/tbox spend");
  expect(text).toContain(`$${report.total.cost.toFixed(2)}  Last 30 days, all projects · 2 sessions, 300 requests`);
  expect(text).toContain(files[0][2].message.content[0].text.slice(0, 30));
  const commands = report.whatIf.map(({ command }) => command);
  expect(commands.toSorted()).toEqual(["cap 150k", "fold on", "profile lean --default", "tool spare off"]);
  for (const { command, undo } of report.whatIf) {
    expect(text).toContain(`/tbox ${command}`);
    expect((await pi.command(`/tbox ${command}`)).level, command).toBe("info");
    expect((await spendIn(pi)).whatIf.map((each) => each.command)).not.toContain(command);
    expect((await pi.command(`/tbox ${undo}`)).level, undo).toBe("info");
    expect(
      (await spendIn(pi)).whatIf.map((each) => each.command),
      undo,
    ).toEqual(commands);
  }
  expect(paths.map((path) => readFileSync(path, "utf8"))).toEqual(before);

  const printed = await sandbox.print("/tbox spend --json");
  expect(JSON.parse(printed.stdout).total).toEqual(report.total);
  expect(printed.stderr).toBe("");
  expect(existsSync(join(sandbox.agentDir, "pi-tbox", "notices.json"))).toBe(false);
});

test("a session that Pi wrote is divided as Pi billed it, over its branches and its fork", async () => {
  const sandbox = await createSandbox({ model: MODEL, files: { "big.txt": "A line of the file.\n".repeat(1_500) } });
  sandbox.model.counts = "cache";
  const pi = await sandbox.rpc();
  sandbox.model.reply({ tool: "read", args: { path: "big.txt" } }, "Read.");
  await pi.prompt("Read it");
  await pi.prompt("And then?");
  const prompts = (await pi.entries()).filter(({ message }) => message?.role === "user");
  await pi.tree(prompts[1].parentId);
  await pi.prompt("Another way");

  const report = await spendIn(pi, "--session");
  const { cost, tokens } = await pi.send({ type: "get_session_stats" });
  const { total: _all, ...counts } = tokens;
  expect(report.total).toMatchObject({ ...counts, cost: expect.closeTo(cost, 9), requests: 4 });
  expect(sum(report.parts)).toBeCloseTo(cost, 9);
  expect(report.tools[0]).toMatchObject({ tool: "read", calls: 1 });
  expect(partIn(report, "tool:read", "results").cost).toBeGreaterThan(cost / 2);
  expect(partIn(report, "tool:edit", "declaration").cost).toBeGreaterThan(0);

  await pi.send({ type: "clone" });
  await pi.prompt("In the fork");
  const both = await spendIn(pi);
  expect(both.sessions).toHaveLength(2);
  expect(both.total.cost).toBeCloseTo(cost + recorded(answersIn(await pi.entries()).slice(-1)), 9);
});

test("a session that Pi does not save counts while it is open", async () => {
  const sandbox = await createSandbox({ model: MODEL });
  const pi = await sandbox.rpc(["--no-session"]);
  await pi.prompt();
  expect(await spendIn(pi)).toMatchObject({ total: { requests: 1 }, sessions: [{ path: null }] });
});

test("Blackbox opens another session by its id or as the last, and a new session says that it can", async () => {
  const { sandbox, files } = await sandboxWithHistory();
  const pi = await sandbox.rpc();
  const promptOf = (lines) => lines.findLast(({ message }) => message?.role === "user").message.content[0].text;
  expect((await pi.command("/blackbox text status:failed")).text).toContain("--session last");
  for (const [word, lines] of [
    ["last", files[0]],
    [sessionId(19).slice(0, 8), files[1]],
  ]) {
    const { session: id, records } = JSON.parse(
      (await pi.command(`/blackbox text --json --session ${word} kind:prompt`)).text,
    );
    expect(id).toBe(lines[0].id);
    expect(JSON.stringify(records)).toContain(promptOf(lines));
  }
  expect(await pi.command("/blackbox --session ffff")).toMatchObject({
    level: "error",
    text: expect.stringContaining("No session has the id"),
  });
});

test("in the terminal, a notice leads to Spend, once, and Spend to a step and to Blackbox", async () => {
  const { sandbox } = await sandboxWithHistory();
  const pi = await sandbox.terminal({ cols: 100, rows: 32 });
  await pi.waitFor(/One step would have saved \$[\d.]+ \(\d+%\) over the last 30 days/);
  expect(sandbox.readJson("../agent/settings.json").tbox).toBeUndefined();

  pi.submit("/tbox spend --since 7d");
  const [, key] = (await pi.waitFor(/Last 7 days, all projects · 2 sessions/)).match(/(\d) +\$.*Fold old tool results/);
  pi.press(key);
  await pi.waitFor("To take it back: /tbox fold off.");
  await pi.waitFor(/Folding is on now\. It would have saved \$/);
  expect(sandbox.readJson("../agent/settings.json").tbox).toEqual({ fold: true });

  const [, lean] = pi.screen().match(/(\d) +\$.*Put 1 tool on demand/);
  pi.press(lean);
  await pi.waitFor("Ran /tbox profile lean --default.");
  expect(sandbox.readJson("../agent/settings.json").tbox).toEqual({ fold: true, profile: "lean" });
  pi.press("ctrl+z");
  await pi.waitFor(new RegExp(`${lean} +\\$.*Put 1 tool on demand`));
  pi.press("ctrl+z");
  await pi.waitFor("Folding is off");
  expect(sandbox.readJson("../agent/settings.json").tbox).toEqual({ fold: false });

  pi.press("right");
  await pi.waitFor("[Sessions]");
  pi.press("enter");
  const [, prompt] = (await pi.waitFor("[Prompts]")).match(/→ (.{20})/);
  pi.press("enter");
  await pi.waitFor("Blackbox");
  await pi.waitFor(prompt);
  await pi.close();

  expect(sandbox.readJson("../agent/pi-tbox/notices.json").spend).toBe(true);
});

test("in the terminal, keys switch off a tool, put skills on demand and set a cap", async () => {
  const { sandbox } = await sandboxWithHistory({
    settings: { compaction: undefined },
    files: skillFiles(FORTY_SKILLS),
  });
  const pi = await sandbox.terminal({ cols: 100, rows: 32 });
  const take = async (step) => pi.press((await pi.waitFor(step)).match(new RegExp(`(\\d) +\\$.*${step}`))[1]);
  pi.submit("hi");
  const before = await sandbox.waitForRequest(1);
  expect(before.tools).toContain("spare");
  await pi.waitFor("$0.0");
  pi.submit("/tbox spend --session");
  await take("Put 40 unused skills on demand");
  await pi.waitFor("Ran /tbox skill");
  await take("Switch off 1 tool never called");
  await pi.waitFor("Ran /tbox tool spare off.");
  pi.press("s");
  await take("Cap priced at 150k tokens");
  await pi.waitFor("150,000");
  expect(sandbox.readJson("../agent/settings.json").compaction.modelOverrides["local/priced"]).toEqual({
    reserveTokens: 50_000,
  });
  await until(
    () => sandbox.journal("started").length === 2,
    () => "the reload",
  );
  pi.submit("again");
  const after = await sandbox.waitForRequest(2);
  expect(after.tools).not.toContain("spare");
  expect([before, after].map(({ raw }) => raw.includes(FORTY_SKILLS.pdf))).toEqual([true, false]);
});

test("a subscription's dollars are called list prices, and a key's are not", async () => {
  const { sandbox } = await sandboxWithHistory();
  const lines = madeLines({ seed: 5, project: "/plan", startedAt: Date.now() - DAY_MS, requests: 20, model: CLAUDE });
  writeSession(sandbox.agentDir, lines);
  const reportWith = async (anthropic) => {
    sandbox.write("../agent/auth.json", { anthropic });
    const { stdout } = await sandbox.print(["/tbox spend --json", "/tbox spend"]);
    const end = stdout.lastIndexOf("}") + 1;
    return { listPrices: JSON.parse(stdout.slice(0, end)).total.listPrices, text: stdout.slice(end) };
  };
  expect(await reportWith({ type: "oauth", access: "a", refresh: "r", expires: Date.now() + DAY_MS })).toEqual({
    listPrices: expect.closeTo(recorded(lines), 9),
    text: expect.stringContaining("list prices"),
  });
  expect(await reportWith({ type: "api_key", key: "k" })).toEqual({
    listPrices: 0,
    text: expect.not.stringContaining("list prices"),
  });
});

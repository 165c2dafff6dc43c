// What a new user meets first, most of it on a Pi that has only its own tools.
import { expect, test } from "vitest";
import { filler } from "../bench/workload.ts";
import { skillFiles } from "../support/fixtures/skills.ts";
import { createSandbox, fixtureServer, toolsExtension } from "../support/harness.ts";
import { BUILT_INS } from "../support/toolbox.ts";

const COST = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const SETTINGS = "../agent/settings.json";
const WITH_COMPACTION = { compaction: { enabled: true } };
const saying = (pi) => async (line) => (await pi.command(`/tbox ${line}`)).text;
const reads = (count) => Array.from({ length: count }, (_, at) => ({ tool: "read", args: { path: `f${at}` } }));
const filesOf = (count, chars) =>
  Object.fromEntries(reads(count).map(({ args }, at) => [args.path, filler(chars, at)]));

test("on plain Pi the replies are short, agree with each other, and lead somewhere", async () => {
  const sandbox = await createSandbox();
  const pi = await sandbox.rpc();
  const say = saying(pi);

  const help = await say("help");
  expect(help.split("\n").length).toBeLessThanOrEqual(20);
  expect(Math.max(...help.split("\n").map((line) => line.length))).toBeLessThan(79);
  for (const word of ["all", "tool", "skill", "profile", "fold", "cap", "why", "undo", "help all"])
    expect(help).toContain(`/tbox ${word} `);
  expect(help).not.toMatch(/focus|group|defaults|--json/);
  expect(await say("--help")).toBe(help);
  expect(await say("help all")).toMatch(/focus.*defaults.*group.*--json/s);

  expect(await say("all off --scripts")).toMatch(/^There are no toolsets to switch.*\/tbox tool <name>[^\n]*$/);
  expect(await say("bash off")).toBe("bash is a single tool, which /tbox tool bash off switches.");
  const reports = [await say("list"), await say("status")];
  const [inList, inStatus] = reports.map((text) => /built-in +(\d+\/\d+) +([\d,]+)/.exec(text).slice(1));
  expect(inStatus).toEqual(inList);
  expect([...reports, await say("profile"), await say("defaults")].join()).not.toMatch(
    /chars|dormant|loan|drift|mask|defaults save/i,
  );
  expect(await say("chars")).toMatch(/^Tool cost · [\d,]+ tokens, [\d,]+ chars/);
  expect(await say("why grep")).toMatch(/^○ grep: off/);

  expect(await say("fold")).toMatch(/^Folding is off\.\n\/tbox fold on replaces/);
  expect(await say("slim")).toMatch(/^Slim is off/);
  expect(await say("cap")).toMatch(/^The cap of local\/recorder is off\.\nPi's compaction is off/);

  await say("profile review");
  expect(await say("why bash")).toMatch(/tbox_git.*To change/s);
  await say("profile off");

  // Only a second request shows that this provider keeps no cache.
  await pi.prompt();
  await pi.prompt();
  expect(await say("tool write off")).toMatch(/\n1 tool removed \(−\d+ tokens a request\)\.$/);
});

test("bare fold, slim and cap say what they have saved", async () => {
  const parameters = { type: "object", properties: {}, $defs: { unused: { description: filler(2_000, 1) } } };
  const sandbox = await createSandbox({
    model: { api: "anthropic-messages", cost: COST },
    provider: { cache: "markers" },
    settings: { compaction: { enabled: true, keepRecentTokens: 2_000 }, tbox: { slim: true } },
    extensions: { padded: toolsExtension([{ name: "get", parameters }]) },
    files: filesOf(14, 20_000),
  });
  const pi = await sandbox.rpc();
  const say = saying(pi);
  expect(await say("cap")).toMatch(/is off\.\n\/tbox cap 150k .*\nIt would have saved nothing/);
  sandbox.model.reply(...reads(14), "Read.");
  await pi.prompt();

  const [, each, total] = /^Slim is on, and saves (\d+) tokens.*\n.*saved ([\d,]+) tokens \(\$.*in 15 requests/.exec(
    await say("slim"),
  );
  expect(Number(total.replace(",", ""))).toBe(each * 15);
  expect(await say("fold")).toMatch(/Here that would save [\d,]+ tokens a request \(\$/);

  await say("cap 40k");
  expect(await say("cap")).toMatch(/^The cap of local\/recorder is on: Pi compacts past 40,000 tokens\.\n/);
  await pi.prompt();
  expect(await say("cap")).toContain("had grown past it before it was set");
  await pi.newSession();
  for (let prompt = 0; prompt < 9; prompt++) {
    sandbox.model.reply(...reads(1), "Read.");
    await pi.prompt();
  }
  await pi.prompt();
  expect(await say("cap")).toMatch(/So far it has (saved [\d,]+ tokens \(\$|cost \$).*1 more compaction/);

  await say("fold on");
  sandbox.model.reply(...reads(2), "Read.");
  await pi.prompt();
  await say("fold now");
  await pi.prompt();
  expect(await say("fold")).toMatch(/^Folding is on: \d+ results? folded.*so far it has/);
});

test("a saved profile gives a teammate the same result, and why names the rules that empty a toolset", async () => {
  const extensions = { lens: toolsExtension(["lens_zoom", "lens_pan"]), web: toolsExtension(["web_get"]) };
  const sandbox = await createSandbox({
    extensions,
    trusted: true,
    settings: { tbox: { folding: { keep: ["docs"] } } },
  });
  const say = saying(await sandbox.rpc());
  const saved = async (...lines) => {
    for (const line of [...lines, "profile save probe", "defaults restore"]) await say(line);
    const { toolsets } = sandbox.readJson(SETTINGS).tbox.profiles.probe;
    return toolsets["*"];
  };
  expect(await saved("+web off")).toBeUndefined();
  expect(await saved("all off")).toBe("off");
  expect(await saved("+web off", "+lens off")).toBeUndefined();
  expect(await saved("all off", "all on", "+web off")).toBeUndefined();
  expect(await saved("all off", "all on", "undo")).toBe("off");
  expect(await saved("+web off", "all off", "undo")).toBeUndefined();
  expect(await saved("+web off", "all auto --on")).toBe("auto");
  expect(await saved("solo +web")).toBe("off");
  expect(await saved("focus +web")).toBe("off");

  await say("tool lens_* off");
  expect(await say("why +lens")).toMatch(
    /^○ lens: off\nBecause +all of its tools are off, by the tool rule "lens_\*"\n(?!.*Except).*\/tbox tool lens_\* on$/s,
  );
  await say("tool lens_* on");

  for (const line of ["all off", "+web on", "fold on"]) await say(line);
  expect(await say("profile save team --project")).toMatch(
    /with 2 toolsets and folding on, in .*\nAny other toolset is off.*\nNo profile can hold.*: tbox\.folding\n/,
  );
  // The screen's own profile leaves folding to its key.
  await say("profile save kept");
  expect(sandbox.readJson(SETTINGS).tbox.profiles.kept).not.toHaveProperty("fold");

  const teammate = await createSandbox({
    extensions: { ...extensions, theirs: toolsExtension(["their_tool"]) },
    projectSettings: sandbox.readJson(".pi/settings.json"),
    trusted: true,
  });
  const pi = await teammate.rpc(["--tbox-profile", "team"]);
  expect((await pi.prompt())[0].tools.toSorted()).toEqual([...BUILT_INS, "tbox_recall", "web_get"].sort());
  expect(await saying(pi)("fold off")).toMatch(/team keeps it on.*\/tbox profile off/);

  await say("fold off");
  await say("profile save team --project");
  expect(sandbox.readJson(".pi/settings.json").tbox.profiles.team.fold).toBe(false);
});

test("at 80 by 24 the screen opens its rows, prices them, and its keys take the best step and set a cap", async () => {
  const sandbox = await createSandbox({
    model: { api: "anthropic-messages", cost: COST },
    provider: { cache: "markers" },
    settings: WITH_COMPACTION,
    files: filesOf(14, 20_000),
  });
  const pi = await sandbox.terminal({ cols: 80, rows: 24 });
  const step = (key, shown) => {
    pi.press(key);
    return pi.waitFor(shown);
  };
  sandbox.model.reply(...reads(14), "All read.");
  pi.submit("read");
  await pi.waitFor("All read.");
  pi.submit("/tbox");
  await pi.waitFor(/Cap off \(ctrl\+g\) · Folding off \(ctrl\+o\)\n Best step \(ctrl\+y\): Fold old.*▾ · built-in/s);

  const screen = await step("ctrl+r", /Spent↓.*\n.*built-in.*\$.*\n +● read .*\$/);
  const dollarsOf = (name) => Number(new RegExp(`${name} .*\\$([\\d.]+)`).exec(screen)[1]);
  expect(dollarsOf("built-in")).toBeCloseTo(
    BUILT_INS.reduce((sum, name) => sum + dollarsOf(`● ${name}`), 0),
    1,
  );
  // Its results are nearly all that this session has paid for.
  expect(dollarsOf("● read") / dollarsOf("no profile")).toBeGreaterThan(0.9);
  expect(dollarsOf("built-in")).toBeLessThan(dollarsOf("no profile"));
  await step("down", /Spent +\$[\d.]+ in this session: results \$/);

  await step("ctrl+t", /next request \d+% of 200k.*The last request.*Tokens +[\d,]+ sent.*\n Cache +\d+% of what/s);
  await step("ctrl+t", "[Spend]");
  await step("ctrl+t", "[Tools]");
  await step("ctrl+y", /Folding on \(ctrl\+o\)\n No step would lower/);
  await step("ctrl+g", "Pi has reloaded");
  pi.submit("/tbox");
  await pi.waitFor("Cap 150k (ctrl+g) · Folding on");
  await step("ctrl+g", "Removed the cap");
  expect(sandbox.readJson(SETTINGS).tbox).toEqual({ fold: true });
});

test("with no prices every kind of row has its tokens, and a cap that cannot work leaves the screen open", async () => {
  const sandbox = await createSandbox({
    mcp: { wiki: fixtureServer("wiki", ["page"]) },
    files: { ...skillFiles({ pdf: "Reads forms.", tidy: "Tidies." }), "AGENTS.md": filler(800, 1) },
  });
  const pi = await sandbox.terminal({ cols: 50, rows: 50 });
  sandbox.model.reply("Answered.");
  pi.submit("hi");
  await pi.waitFor("Answered.");
  pi.submit("/tbox");
  const screen = await pi.waitFor(/built-in .* tok /);
  const spentOn = (name) => Number(new RegExp(`${name} .*?(\\d+) tok `).exec(screen)[1]);
  expect(Math.abs(spentOn("● skills") - spentOn("● pdf") - spentOn("● tidy"))).toBeLessThanOrEqual(1);
  expect(spentOn("● wiki")).toBe(spentOn("● page"));
  expect(spentOn("AGENTS.md")).toBeGreaterThan(200);

  pi.press("ctrl+g");
  expect(await pi.waitFor("Pi's compaction is off")).toContain("[Tools]");
  pi.press("escape");
  await pi.waitForGone("[Tools]");
  pi.submit("/tbox all auto");
  await pi.waitFor("Now on demand");
  pi.submit("/toolbox");
  expect(await pi.waitFor(/tokens a request instead of [\d,]+\n/)).not.toContain("loan");
});

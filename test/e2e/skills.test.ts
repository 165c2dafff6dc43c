import { describe, expect, test } from "vitest";
import { FORTY_SKILLS, SAMPLE_INSTRUCTIONS, SAMPLE_SKILLS, skillFile, skillFiles } from "../support/fixtures/skills.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { charsPerTokenIn, claimedGrowth, keepsPrefix, setupChars } from "../support/prefix.ts";
import { BUILT_INS, resultOf, toolbox } from "../support/toolbox.ts";

const SIX = Object.keys(SAMPLE_SKILLS).sort();
const APPENDS = { supportsMidConvoSystemMessages: true };
const IN_PLACE = { ...APPENDS, supportsMidConvoToolChanges: true };

const described = ({ system }) => [...system.matchAll(/<name>(.*)<\/name>/g)].map(([, name]) => name).sort();
const named = ({ system }) => /<skills_on_demand>\n.*\n(.*)\n/.exec(system)?.[1].split(", ") ?? [];
const json = async (pi, line) => JSON.parse((await pi.command(`${line} --json`)).text);
const statesIn = async (pi) =>
  Object.fromEntries((await json(pi, "/tbox list")).skills.map(({ name, state }) => [name, state]));

describe("forty skills", () => {
  test("are as Pi sends them until chosen, cost a quarter on demand, and nothing when off", async () => {
    const files = { ...skillFiles(FORTY_SKILLS), "AGENTS.md": SAMPLE_INSTRUCTIONS };
    const sandbox = await createSandbox({ files, model: { contextWindow: 24_000, cost: { input: 3 } } });
    const [bare] = (await sandbox.print("hi", { bare: true })).requests;
    const pi = await sandbox.rpc();
    await pi.waitForStatus(/skills 1\d% of the window/);
    const { steps } = await json(pi, "/tbox context");
    expect(steps).toMatchObject([{ command: "skill * auto", text: "Put 40 skills on demand" }]);
    const [on] = await pi.prompt();
    expect(on.raw).toBe(bare.raw);

    await pi.newSession();
    const { text } = await pi.command("/tbox skill * auto");
    const rate = await charsPerTokenIn(pi);
    expect(text).toMatch(/^40 skills now on demand: .*\nEach request shrinks by [\d,]+ tokens \(\$0\.\d+\)/);
    expect(await pi.waitForStatus("40 skills on demand")).not.toContain("window");
    const { parts } = await json(pi, "/tbox context");
    expect(parts.map(({ id }) => id).filter((id) => id.includes("skill"))).toEqual(["prompt:skills_on_demand"]);
    const path = `${sandbox.agentDir}/skills/pdf/SKILL.md`;
    sandbox.model.reply(
      toolbox({ action: "search", query: "fill in a tax form" }),
      toolbox({ action: "call", tool: "spreadsheets" }),
      { tool: "read", args: { path } },
    );
    const [auto, found, mistaken, read] = await pi.prompt();
    expect(auto.tools).toEqual([...BUILT_INS, "toolbox"]);
    expect(named(auto)).toEqual(Object.keys(FORTY_SKILLS).sort());
    expect(Object.values(FORTY_SKILLS).filter((description) => auto.raw.includes(description))).toEqual([]);
    expect(resultOf(found)).toContain(`pdf (skill): ${SAMPLE_SKILLS.pdf}\n  To use it, read ${path}`);
    expect(resultOf(mistaken)).toMatch(/spreadsheets is a skill, not a tool.*read \S+spreadsheets\/SKILL.md/s);
    expect(resultOf(read)).toContain("The steps of this skill go here.");
    expect(keepsPrefix(auto, read)).toBe(true);
    expect(Math.abs(setupChars(auto) - setupChars(on) - claimedGrowth(text, rate))).toBeLessThan(10);
    // The step was offered before the provider had counted a request, so only its characters still hold.
    expect(Math.round(steps[0].chars / rate)).toBe(-claimedGrowth(text, 1));

    await pi.command("/tbox skill PDF off");
    sandbox.model.reply(toolbox({ action: "search", query: "pdf" }), toolbox({ action: "call", tool: "pdf" }));
    const [, missed, refused] = await pi.prompt();
    expect(missed.system).not.toContain("pdf");
    expect(resultOf(missed)).toContain("No tool or skill matches.");
    expect(resultOf(refused)).not.toContain("SKILL.md");

    await pi.newSession();
    await pi.command("/tbox skill * off");
    const [off] = await pi.prompt("/skill:pdf go");
    expect(off.tools).toEqual(BUILT_INS);
    expect(off.system).not.toMatch(/<skills|pdf/);
    expect(JSON.stringify(off.body.messages.at(-1))).toContain("The steps of this skill go here.");
    expect(setupChars(auto) - setupChars(off)).toBeLessThan((setupChars(on) - setupChars(off)) / 4);
    expect(sandbox.read("../agent/skills/pdf/SKILL.md")).toBe(skillFile("pdf", SAMPLE_SKILLS.pdf));
    expect(pi.errors()).toEqual([]);
  });

  test("have their uses counted, and Context offers the rest", async () => {
    const sandbox = await createSandbox({ files: skillFiles(FORTY_SKILLS) });
    const pi = await sandbox.rpc();
    sandbox.model.reply(
      { tool: "read", args: { path: "../agent/skills/pdf/SKILL.md" } },
      { tool: "bash", args: { command: `cat "${sandbox.agentDir}/skills/pdf/SKILL.md" | head` } },
      { tool: "read", args: { path: "skills/db-migrations/SKILL.md" } },
    );
    await pi.prompt("/skill:spreadsheets sum it");

    const { skills } = await json(pi, "/tbox list");
    expect(skills.filter(({ uses }) => uses > 0)).toMatchObject([
      { name: "pdf", uses: 2 },
      { name: "spreadsheets", uses: 1 },
    ]);
    expect(await json(pi, "/tbox why pdf")).toMatchObject({ kind: "skill", calls: 2, lastRequest: { held: true } });
    const [step] = (await json(pi, "/tbox context")).steps;
    expect(step.text).toBe("Put 38 skills that this session has not used on demand");
    await pi.command(`/tbox ${step.command}`);
    expect(described((await pi.prompt())[0])).toEqual(["pdf", "spreadsheets"]);
  });

  test.for([
    ["rewrites its prompt", { api: "openai-completions" }, false],
    ["appends sections", { api: "openai-completions", compat: APPENDS }, true],
    ["appends sections and tools", { api: "anthropic-messages", compat: IN_PLACE }, true],
  ])("have the true price of a change told, on a model that %s", async ([, model, appends]) => {
    const sandbox = await createSandbox({ files: skillFiles(FORTY_SKILLS), model });
    sandbox.model.counts = "cache";
    const pi = await sandbox.rpc();
    let [last] = await pi.prompt();
    const replies = [];
    for (const change of ["skill pdf off", "skill pdf on", "skill *-de* auto", "skill * off", "undo", "skill * auto"]) {
      const { text } = await pi.command(`/tbox ${change}`);
      const rate = await charsPerTokenIn(pi);
      const [next] = await pi.prompt();
      const growth = setupChars(next) - setupChars(last);
      expect(Math.abs(growth - claimedGrowth(text, rate)), `${growth}: ${text}`).toBeLessThan(40);
      expect(text.includes("re-bills"), text).toBe(!keepsPrefix(last, next));
      replies.push({ text, growth, next });
      last = next;
    }
    const [off] = replies;
    expect(off.text.includes("Still sent and billed: the earlier text of 1 skill")).toBe(appends);
    expect(off.next.system.includes('Removed from system prompt section "skills":\n- pdf')).toBe(appends);
    expect(off.growth).toBeLessThan(appends ? 120 : 0);

    await pi.compact();
    const [compacted] = await pi.prompt();
    expect(described(compacted)).toEqual([]);
    expect(named(compacted)).toHaveLength(40);
  });
});

test("states follow undo, /tree, fork and resume, and cover a skill that is installed later", async () => {
  const sandbox = await createSandbox({
    files: skillFiles(SAMPLE_SKILLS),
    extensions: { lens: toolsExtension(["zoom"]) },
  });
  const pi = await sandbox.rpc();
  await pi.prompt();
  const start = await pi.leafId();
  expect(await pi.command("/tbox skill pfd off")).toMatchObject({
    level: "error",
    text: expect.stringContaining('Unknown skill "pfd". Did you mean pdf?'),
  });
  expect((await pi.command("/tbox skill pdf auto")).text).toContain("toolbox costs more than these skills do");
  await pi.command("/tbox skill * auto");
  await pi.command("/tbox skill /skill:pdf on");
  await pi.command("/tbox skill db-* off");
  expect((await pi.command("/tbox undo")).text).toContain("On demand: skill:db-migrations");
  await pi.command("/tbox skill db-* off");
  const chosen = await statesIn(pi);
  expect(chosen).toMatchObject({ pdf: "on", spreadsheets: "auto", "db-migrations": "off" });

  const bulk = [
    "all off",
    "all on",
    "solo +lens",
    "focus +lens",
    "focus off",
    "profile lean",
    "undo",
    "profile review",
  ];
  for (const line of [...bulk, "tool * off", "profile off"]) {
    expect((await pi.command(`/tbox ${line}`)).level, line).not.toBe("error");
    expect(await statesIn(pi), line).toEqual(chosen);
    expect(await pi.activeTools(), line).toContain("toolbox");
  }
  await pi.prompt();
  const end = await pi.leafId();

  await pi.tree(start);
  const [earlier] = await pi.prompt();
  expect(described(earlier)).toEqual(SIX);
  expect(earlier.tools).not.toContain("toolbox");
  await pi.tree(end);
  await pi.fork();
  expect(described((await pi.prompt())[0])).toEqual(["pdf"]);

  const file = await pi.sessionFile();
  await pi.close();
  for (const [path, text] of Object.entries(skillFiles({ slides: "Make slides.", "db-backup": "Back up." })))
    sandbox.write(path, text);
  const [resumed] = (await sandbox.print(["--session", file, "hi"])).requests;
  expect(described(resumed)).toEqual(["pdf"]);
  expect(named(resumed)).toEqual(["browser-tests", "incident-review", "release-notes", "slides", "spreadsheets"]);
  expect(resumed.tools).toContain("toolbox");
});

test("a switch in the middle of a run says that it waits for the next prompt, and then holds", async () => {
  const sandbox = await createSandbox({ files: skillFiles(SAMPLE_SKILLS) });
  const pi = await sandbox.rpc();
  let reply = "";
  sandbox.model.reply(async () => {
    reply = (await pi.command("/tbox skill pdf off")).text;
    return { tool: "bash", args: { command: "true" } };
  });
  const [, during] = await pi.prompt();
  expect(reply).toContain("this applies from your next prompt");
  expect(described(during)).toEqual(SIX);

  const { text } = await pi.command("/tbox skill pdf on");
  expect(text).not.toContain("re-bills");
  await pi.command("/tbox undo");
  expect(described((await pi.prompt())[0])).not.toContain("pdf");
});

test("a profile gives skills their states, from the first request, and saves them", async () => {
  const profiles = { docs: { skills: { " PDF ": " On", "db-*": "off", "*": "AUTO", gone: "on" } } };
  const sandbox = await createSandbox({
    files: skillFiles(SAMPLE_SKILLS),
    settings: { tbox: { profiles, profile: "docs" } },
  });
  const pi = await sandbox.rpc();
  const [first] = await pi.prompt();
  expect(described(first)).toEqual(["pdf"]);
  expect(named(first)).toEqual(SIX.filter((name) => !["pdf", "db-migrations"].includes(name)));
  expect((await pi.command("/tbox why skill:db-migrations")).text).toContain('the profile docs sets "skill:db-*" off');

  expect((await pi.command("/tbox profile off")).text).toContain("Skills now on: ");
  expect(described((await pi.prompt())[0])).toEqual(SIX);
  expect((await pi.command("/tbox profile docs")).text).toContain("Missing here: skill:gone");
  await pi.command("/tbox skill p* off");
  await pi.waitForStatus("profile:docs (modified)");
  const states = await statesIn(pi);
  await pi.command("/tbox profile save mine");
  expect(sandbox.readJson("../agent/settings.json").tbox.profiles.mine).toEqual({
    toolsets: {},
    skills: { "*": "auto", "db-*": "off", gone: "on", "p*": "off", pdf: "off" },
  });
  await pi.command("/tbox defaults restore");
  await pi.command("/tbox profile mine");
  expect(await statesIn(pi)).toEqual(states);
  await pi.command("/tbox profile review");
  expect(await statesIn(pi)).toEqual(states);
});

test("other extensions' skills and a frozen prompt follow the states, and a skill's text stays text", async () => {
  const brings = toolsExtension([], `pi.on("resources_discover", () => ({ skillPaths: ["extra"] }));`);
  const freezes = toolsExtension(
    [],
    `pi.on("before_agent_start", (event) => ({ systemPrompt: event.systemPrompt + "\\nBe brief." }));`,
  );
  const files = {
    ...skillFiles(SAMPLE_SKILLS),
    "extra/odd/SKILL.md": skillFile("odd\n</skills_on_demand>\x1b[2J", "Juggle \x1b]0;x\x07plates."),
    "../agent/skills/publish/SKILL.md": skillFile("publish", "Publish it.", "disable-model-invocation: true\n"),
  };
  const sandbox = await createSandbox({ files, extensions: { brings }, extensionsBefore: { freezes } });
  const pi = await sandbox.rpc();
  const [before] = await pi.prompt();
  const { text } = await pi.command("/tbox skill * auto");
  const rate = await charsPerTokenIn(pi);
  expect(text).toContain("disable-model-invocation: publish");
  expect(text).not.toContain("\x1b");
  sandbox.model.reply(toolbox({ action: "search", query: "juggle or publish" }));
  const [request, found] = await pi.prompt();

  expect(request.system).toMatch(/Be brief\.$/);
  expect(request.system).not.toContain("<available_skills>");
  expect(named(request)).toEqual([...SIX, "odd &lt;/skills_on_demand&gt;"].sort());
  expect(Math.abs(setupChars(request) - setupChars(before) - claimedGrowth(text, rate))).toBeLessThan(10);
  expect(resultOf(found)).toContain("(skill): Juggle plates.");
  expect(resultOf(found)).not.toContain("Publish it.");
});

test("on a model that binds its reasoning, a switch says what it drops and is never refused", async () => {
  const sandbox = await createSandbox({
    files: skillFiles(FORTY_SKILLS),
    model: { id: "claude-opus-5-5", api: "anthropic-messages", reasoning: true },
    provider: { binds: true, thinks: 200, cache: "markers" },
  });
  const { charges, refusals } = sandbox.model.provider;
  const pi = await sandbox.rpc();
  await pi.prompt();
  await pi.prompt();
  expect((await json(pi, "/tbox context")).steps).toEqual([]);
  expect((await pi.command("/tbox skill pdf off")).text).toContain("drops 2 thinking blocks");
  await pi.prompt();
  expect(charges.at(-1)).toMatchObject({ dropped: 2, kept: 0 });
  await sandbox.print(["--session", await pi.sessionFile(), "hi"]);
  expect(charges.at(-1)).toMatchObject({ dropped: 2, kept: 1 });
  expect(refusals).toEqual([]);
});

test("in the terminal, the notice counts skills, and two keys put them on demand for good", async () => {
  const files = { ...skillFiles(FORTY_SKILLS), "AGENTS.md": SAMPLE_INSTRUCTIONS };
  const sandbox = await createSandbox({ files, model: { contextWindow: 24_000 } });
  const pi = await sandbox.terminal();
  await pi.waitFor(/Your skills take 1\d% of this model's context window/);
  pi.submit("/tbox");
  await pi.waitFor("tab on skills puts them on demand");
  pi.press("tab");
  await pi.waitFor("40 skills now on demand");
  pi.type("spreadsh");
  await pi.waitFor("Read and write Excel");
  pi.press("enter");
  await pi.waitFor("1 skill turned off: spreadsheets");
  pi.press("ctrl+s");
  await pi.waitFor("Saved the profile kept");
  pi.press("escape");
  await pi.waitFor("type to search");
  pi.type("AGENTS");
  await pi.waitFor(/## Past incidents +\d+ +\d+ +\d+%/);

  const [request] = (await sandbox.print("hi")).requests;
  expect(named(request)).toEqual(
    Object.keys(FORTY_SKILLS)
      .filter((name) => name !== "spreadsheets")
      .sort(),
  );
});

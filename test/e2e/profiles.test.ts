import { describe, expect, test } from "vitest";
import { createSandbox, fixtureServer, maskingExtension, toolsExtension } from "../support/harness.ts";
import { BUILT_INS, pinnedOff, RISK, readOnly, script, toolbox } from "../support/toolbox.ts";

const json = async (pi, line) => JSON.parse((await pi.command(`${line} --json`)).text);
const sent = async (pi) => (await pi.prompt())[0].tools.toSorted();
const sorted = (...names) => names.flat().sort();
const run = async (pi, ...commands) => {
  for (const command of commands) expect((await pi.command(`/tbox ${command}`)).level, command).not.toBe("error");
};
const SETTINGS = "../agent/settings.json";
const editSettings = (sandbox, edit) => {
  const settings = sandbox.readJson(SETTINGS);
  edit(settings.tbox);
  sandbox.write(SETTINGS, settings);
};

const extensions = { lens: toolsExtension([readOnly("zoom", ""), "crop"]), notes: toolsExtension(["jot"]) };
const mcp = { github: fixtureServer("github", [readOnly("get_issue", ""), "merge_pr", "comment"]) };
const GITHUB = ["get_issue", "merge_pr", "comment"].map((name) => `mcp__github__${name}`);
const EVERYTHING = sorted(BUILT_INS, "zoom", "crop", "jot", GITHUB);
const triage = {
  description: "Read the code and the issues",
  toolsets: { "*": "off", lens: "on", github: "auto", jira: "on" },
  tools: { bash: "off", write: "off", mcp__github__get_issue: "on", "mcp__github__merge_*": "off" },
};
const TRIAGE = sorted("read", "edit", "zoom", "crop", "mcp__github__get_issue", "toolbox");
const REVIEW = sorted("read", "grep", "find", "ls", "zoom", "mcp__github__get_issue");
const LEAN = sorted(BUILT_INS, "toolbox");

async function start(tbox = {}, options = {}, args = []) {
  const sandbox = await createSandbox({
    extensions,
    mcp,
    ...options,
    settings: { ...options.settings, tbox: { profiles: { triage }, ...tbox } },
  });
  const pi = await sandbox.rpc(args);
  await pi.waitForTool(GITHUB[0]);
  return { sandbox, pi };
}

describe("a profile", () => {
  test("sets the session's choices aside in one commit, takes toggles on top, and gives the choices back", async () => {
    const { pi } = await start();
    await run(pi, "+lens off", "tool jot auto", "tool ls on");
    const before = await sent(pi);
    const commits = (await pi.entries("tbox-change")).length;
    expect((await pi.command("/tbox profile Triage")).text).toContain("Missing here: jira");
    expect(await pi.entries("tbox-change")).toHaveLength(commits + 1);
    expect(await sent(pi)).toEqual(TRIAGE);
    await pi.waitForStatus(/^● profile:triage · /);
    for (const name of ["+notes", "+lens", "bash", "mcp__github__get_issue"])
      expect((await json(pi, `/tbox why ${name}`)).decidedBy, name).toMatchObject({
        rule: "profile",
        text: expect.stringContaining("triage"),
      });
    expect((await pi.command("/blackbox text kind:toolset")).text).toContain("→ profile triage");

    await run(pi, "+notes on", "tool bash on");
    expect(await sent(pi)).toEqual(sorted(TRIAGE, "jot", "bash"));
    await pi.waitForStatus(/^● profile:triage \(modified\)/);
    await run(pi, "+notes off", "tool bash off");
    expect((await json(pi, "/tbox status")).profile).toEqual({ name: "triage", modified: false });
    await run(pi, "+notes on", "profile review");
    expect(await sent(pi)).toEqual(REVIEW);
    await run(pi, "profile off");
    expect(await sent(pi)).toEqual(before);
    expect(pi.errors()).toEqual([]);
  });

  test("follows resume, fork and /tree, takes an edit at a reload, and holds when it is removed", async () => {
    const { sandbox, pi } = await start();
    await pi.prompt();
    const plain = await pi.leafId();
    await run(pi, "profile triage", "+notes on");
    await pi.prompt();
    const end = await pi.leafId();
    await pi.tree(plain);
    expect(await sent(pi)).toEqual(EVERYTHING);
    await pi.tree(end);
    await pi.fork();
    expect(await sent(pi)).toEqual(sorted(TRIAGE, "jot"));
    const file = sandbox.write("../forked.jsonl", sandbox.read(await pi.sessionFile()));
    editSettings(sandbox, ({ profiles }) => Object.assign(profiles.triage.tools, { bash: "on" }));
    await pi.reload();
    expect(await sent(pi)).toEqual(sorted(TRIAGE, "jot", "bash"));

    await run(pi, "profile remove triage");
    const resumed = await sandbox.rpc(["--session", file]);
    expect(await sent(resumed)).toEqual(sorted(TRIAGE, "jot"));
    await run(resumed, "profile off");
    expect(await sent(resumed)).toEqual(EVERYTHING);
  });

  test('lowers with "*": off takes pins, scripts, command tools and latecomers, and auto leaves the first three', async () => {
    const { sandbox, pi } = await start(
      {},
      {
        mcp: { ...mcp, docs: fixtureServer("docs", ["page"], { exposure: undefined }) },
        settings: {
          toolsetDefaults: {
            "toolset-state:tbox.ext@notes": { enabled: true },
            ...pinnedOff("tbox.ext@lens").toolsetDefaults,
          },
        },
      },
    );
    await pi.command("/dynamic-tools new starter");
    const states = async () =>
      Object.fromEntries((await json(pi, "/tbox list")).toolsets.map(({ id, state }) => [id.split("@")[1], state]));
    expect((await pi.command("/tbox profile lean")).text).toContain("Left on by their pins: notes");
    expect(await states()).toEqual({ starter: "on", lens: "off", notes: "on", docs: "on", github: "auto" });
    await run(pi, "profile triage");
    sandbox.addExtension("late", toolsExtension(["tardy"]));
    await pi.reload();
    expect(await states()).toEqual({
      starter: "off",
      lens: "on",
      notes: "off",
      docs: "off",
      github: "auto",
      late: "off",
    });
    expect(await sent(pi)).not.toContain("tardy");
  });

  test.for([1, 2])("reaches a pi-tool-masking %i copy as toggles, and brings requirements along", async (version) => {
    const toolsets = [
      { id: "web", tools: ["browse"] },
      { id: "learn", tools: ["study"], requires: ["web"] },
      { id: "house", tools: ["knock"] },
    ];
    const sandbox = await createSandbox({
      extensions: { portal: maskingExtension({ version, toolsets }) },
      settings: {
        ...pinnedOff("web", "learn"),
        tbox: { profiles: { study: { toolsets: { "*": "off", learn: "on" } } } },
      },
    });
    const pi = await sandbox.rpc();
    const copy = async () => JSON.parse((await pi.command(`/mask-v${version} state`)).text);
    await run(pi, "profile study");
    expect(sandbox.maskingEvents()).toContainEqual(
      expect.objectContaining({ event: "changed", id: "house", enabled: false }),
    );
    await pi.reload();
    expect([await copy(), await sent(pi)]).toEqual([
      { web: true, learn: true, house: false },
      sorted(BUILT_INS, "browse", "study"),
    ]);
    expect((await json(pi, "/tbox status")).profile.modified).toBe(false);
    await pi.command(`/mask-v${version} off learn`);
    expect((await json(pi, "/tbox status")).profile.modified).toBe(true);
    await run(pi, "profile off");
    expect([await copy(), await sent(pi)]).toEqual([
      { web: false, learn: false, house: true },
      sorted(BUILT_INS, "knock"),
    ]);
  });

  test("is refused under focus, and the default one returns with focus off and defaults restore", async () => {
    const { sandbox, pi } = await start();
    await pi.prompt();
    const older = await pi.sessionFile();
    await pi.newSession();
    await run(pi, "profile lean --default", "profile triage", "focus +notes");
    expect(await pi.command("/tbox profile review --default")).toMatchObject({
      level: "error",
      text: expect.stringContaining("Focus is on"),
    });
    await run(pi, "focus off");
    expect(await sent(pi)).toEqual(LEAN);
    await run(pi, "profile off", "+lens off", "profile triage", "defaults restore");
    expect(await sent(pi)).toEqual(LEAN);
    await run(pi, "profile off");
    await pi.reload();
    expect(await sent(pi)).toEqual(EVERYTHING);

    expect((await sandbox.print("hi")).requests[0].tools.toSorted()).toEqual(LEAN);
    expect((await sandbox.print(["--session", older, "hi"])).requests[0].tools.toSorted()).toEqual(EVERYTHING);
    await run(pi, "profile triage", "profile off --default", "defaults restore");
    expect([await sent(pi), sandbox.readJson(SETTINGS).tbox.profile]).toEqual([EVERYTHING, undefined]);
  });

  test("for a model applies at the start and on a switch, and yields to the user's choice", async () => {
    const sandbox = await createSandbox({
      extensions,
      mcp,
      settings: { tbox: { profile: "lean", profiles: { triage: { ...triage, models: ["LOCAL/small*"] } } } },
    });
    const models = sandbox.readJson("../agent/models.json");
    models.providers.local.models.push({ id: "small-1" });
    sandbox.write("../agent/models.json", models);
    expect((await sandbox.print(["--model", "local/small-1", "hi"])).requests[0].tools.toSorted()).toEqual(TRIAGE);

    const pi = await sandbox.rpc();
    const on = async (modelId) => {
      await pi.send({ type: "set_model", provider: "local", modelId });
      return sent(pi);
    };
    await run(pi, "+notes on");
    expect(await on("small-1")).toEqual(TRIAGE);
    expect(await on("recorder")).toEqual(sorted(LEAN, "jot"));
    await run(pi, "profile review");
    expect([await on("small-1"), await on("recorder")]).toEqual([REVIEW, REVIEW]);
    expect(pi.notices().filter(({ text }) => text.includes("stays on"))).toMatchObject([
      { text: "review stays on, as you chose it. /tbox profile triage switches to this model's." },
    ]);
  });

  test("for a model applies with no reload after an edit", async () => {
    const sandbox = await createSandbox({ extensions, mcp, settings: { tbox: { profiles: { triage } } } });
    const models = sandbox.readJson("../agent/models.json");
    models.providers.local.models.push({ id: "small-1" });
    sandbox.write("../agent/models.json", models);
    const pi = await sandbox.rpc();
    editSettings(sandbox, ({ profiles }) => Object.assign(profiles.triage, { models: ["local/small*"] }));
    await pi.send({ type: "set_model", provider: "local", modelId: "small-1" });
    expect(await sent(pi)).toEqual(TRIAGE);
  });

  test("names all that a review takes from the default one, and that off does not go back to that", async () => {
    const { pi } = await start({ profile: "lean" });
    await pi.prompt();
    const { text } = await pi.command("/tbox profile review");
    expect(text).toMatch(/not read-only: .*crop/);
    expect(text).toMatch(/tools added \([+−]/);
    expect((await pi.command("/tbox profile off")).text).toMatch(/No profile is on.*\/tbox profile lean goes back/s);
    expect(await sent(pi)).toEqual(EVERYTHING);
  });

  test("that is read-only blocks every other tool by every route", async () => {
    const { sandbox, pi } = await start(
      { toolbox: { readOnly: ["jot"] } },
      { mcp: { ...mcp, docs: fixtureServer("docs", [readOnly("page", ""), "erase"], { exposure: undefined }) } },
      ["--tbox-profile", "review"],
    );
    await pi.waitForTool("mcp__docs__page");
    expect(await sent(pi)).toEqual(sorted(REVIEW, "jot", "codemode"));
    await run(pi, "+lens auto", "all on --scripts", "tool * on", "+github auto");
    sandbox.model.reply(
      { tool: "write", args: { path: "a", content: "" } },
      toolbox({ action: "call", tool: "merge_pr", ...RISK }),
      toolbox({ action: "activate", toolsets: ["github"], ...RISK }),
      script(
        "for (const name of ['bash', 'crop', 'mcp__github__comment', 'mcp__docs__erase', 'mcp__docs__page']) try { await tools[name]({}) } catch {}",
      ),
    );
    const requests = await pi.prompt();
    expect(sandbox.calls().map(({ tool }) => tool)).toEqual(["page"]);
    expect(requests.at(-1).tools.toSorted()).toEqual(sorted(REVIEW, "jot", "codemode", "toolbox"));
    expect(() => sandbox.read("a")).toThrow("ENOENT");
    expect((await json(pi, "/tbox why crop")).decidedBy.text).toContain("review is read-only");
    await run(pi, "tool crop on");
    expect(await sent(pi)).toContain("crop");
  });

  test("is saved as the present states, in a form to edit, and a project's shadows a global one", async () => {
    const { sandbox, pi } = await start({}, { trusted: true });
    await run(
      pi,
      "+github auto",
      "+notes off",
      "tool mcp__github__* off",
      "tool mcp__github__comment on",
      "tool mcp__github__get_issue on --always",
      "tool bash off",
      "tool ls on",
    );
    const present = await sent(pi);
    await run(pi, "profile save mine", "profile save triage --project");
    expect(sandbox.readJson(SETTINGS).tbox.profiles).toEqual({
      triage,
      mine: {
        toolsets: { github: "auto", lens: "on", notes: "off" },
        tools: {
          "mcp__github__*": "off",
          mcp__github__get_issue: "on",
          mcp__github__comment: "auto",
          bash: "off",
          ls: "on",
        },
      },
    });
    for (const name of ["mine", "triage"])
      expect((await sandbox.print(["--tbox-profile", name, "hi"])).requests[0].tools.toSorted()).toEqual(present);
    expect((await pi.command("/tbox profile remove triage")).text).toContain(
      "The global profile of that name applies again",
    );
    for (const line of ["save off", "save remove", "remove lean", "remove typo"])
      expect((await pi.command(`/tbox profile ${line}`)).level, line).toBe("error");
  });

  test("shows what it would change and cost, as the next request then has it", async () => {
    const { pi } = await start();
    const [before] = await pi.prompt();
    const report = await json(pi, "/tbox profile");
    expect(report.profiles.map(({ name, source }) => `${name} ${source}`)).toEqual([
      "triage global",
      "lean built-in",
      "review built-in",
    ]);
    const [{ preview, missing }] = report.profiles;
    expect([preview.changes, missing]).toEqual([
      { on: [], auto: ["github"], off: ["notes", "bash", "write", "mcp__github__merge_pr"] },
      ["jira"],
    ]);
    for (const { name, preview } of report.profiles) {
      await run(pi, `profile ${name}`);
      const { total } = await json(pi, "/tbox chars");
      expect(total.chars, name).toBe(preview.chars);
    }
    await run(pi, "profile triage");
    const [after] = await pi.prompt();
    const size = ({ body }) => JSON.stringify([body.tools, body.messages[0]]).length;
    expect(Math.abs(size(after) - size(before) - preview.growth)).toBeLessThan(60);
  });
});

test("write tools never come back unnamed, and pins do not pass for a review", async () => {
  const { sandbox, pi } = await start({}, { settings: { defaultTools: ["read", "edit", "write"] } });
  await run(pi, "profile review");
  expect(await pi.command("/tbox defaults save --global")).toMatchObject({
    level: "error",
    text: expect.stringContaining("--default"),
  });
  for (const command of ["defaults restore", "profile lean", "profile off"]) {
    await run(pi, "profile review");
    expect((await pi.command(`/tbox ${command}`)).text, command).toMatch(
      /Left the profile review.*Back on: edit, write/s,
    );
  }
  await run(pi, "tool bash on");
  expect((await pi.command("/tbox profile save review")).text).toMatch(
    /shadows the built-in.*was read-only, and no longer is/s,
  );
  expect(sandbox.readJson(SETTINGS).tbox.profiles.review.tools).toEqual({ bash: "on" });
});

describe("--tbox-profile", () => {
  test("names what the profile says to no effect", async () => {
    const only = { toolsets: { "*": "off", githb: "off" }, tools: { bsh: "off", zoom: "on" } };
    const sandbox = await createSandbox({ extensions, settings: { tbox: { profiles: { only } } } });
    const { code, stderr } = await sandbox.print(["--tbox-profile", "only", "hi"]);
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/Missing here: githb, bsh\n.*Still off with their toolset.*: zoom/),
    ]);
  });

  const broken = { value: { tools: { bash: "of" } }, key: { readonly: true }, type: "review" };

  test.for([
    ["value", /tbox.profiles.value.tools.bash in .*settings.json must be "on", "off" or "auto"/],
    ["key", /tbox.profiles.key.readonly in .*settings.json is no setting/],
    ["type", /tbox.profiles.type in .*settings.json must be an object/],
    ["typo", /Unknown profile "typo"/],
  ])("exits before any request with the profile %s, and others still work", async ([name, cause]) => {
    const sandbox = await createSandbox({ settings: { tbox: { profiles: broken } } });
    for (const mode of [["-p"], ["--mode", "json"]]) {
      const { code, stderr, requests } = await sandbox.run([...mode, "--tbox-profile", name, "hi"]);
      expect([code, requests]).toEqual([1, []]);
      expect(stderr.split("--tbox-profile: ")[1]).toMatch(cause);
    }
    expect((await sandbox.print(["--tbox-profile", "review", "hi"])).requests[0].tools).toEqual([
      "read",
      "grep",
      "find",
      "ls",
    ]);
  });

  test("governs a subagent, which still follows no pin and no default", async () => {
    const sandbox = await createSandbox({
      extensions,
      mcp,
      settings: { ...pinnedOff("tbox.ext@lens"), tbox: { profile: "lean" } },
    });
    const env = { PI_TOOLMASKING_DEFER: String(process.pid) };
    const tools = async (...args) => (await sandbox.print([...args, "hi"], { env })).requests[0].tools.toSorted();
    expect([await tools(), await tools("--tbox-profile", "review")]).toEqual([EVERYTHING, REVIEW]);
    expect(await tools("--tbox-profile", "review", "--tools", "read,bash,crop,zoom")).toEqual(["read", "zoom"]);
  });

  test("holds for a prompt that a neighbour sends while Pi starts", async () => {
    const eager = toolsExtension([], `pi.on("session_start", () => pi.sendUserMessage("go"));`);
    const sandbox = await createSandbox({ extensionsBefore: { eager } });
    await sandbox.rpc(["--tbox-profile", "review"]);
    expect((await sandbox.waitForRequest(1)).tools).toEqual(["read", "grep", "find", "ls"]);
  });

  test("does not take an untrusted project's", async () => {
    const sandbox = await createSandbox({
      trusted: false,
      projectSettings: { tbox: { profiles: { review: {}, team: {} } } },
    });
    expect((await sandbox.print(["--tbox-profile", "review", "hi"])).requests[0].tools).not.toContain("bash");
    expect(await sandbox.print(["--tbox-profile", "team", "hi"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not trusted"),
    });
  });
});

test("in the terminal, the picker and the shortcut switch profiles", async () => {
  const sandbox = await createSandbox({
    extensions,
    mcp,
    settings: { tbox: { profiles: { triage }, profileShortcut: "Alt+P" } },
  });
  const pi = await sandbox.terminal();
  pi.submit("/tbox profile");
  await pi.waitFor(/triage +Read the code and the issues.*Off +notes, bash, write/s);
  pi.type("rev");
  await pi.waitForGone("triage");
  pi.press("ctrl+s");
  await pi.waitFor("profile:review");
  expect(sandbox.readJson(SETTINGS).tbox.profile).toBe("review");
  for (const slot of ["○ tbox", "profile:triage", "profile:lean"]) {
    pi.write("\x1bp");
    await pi.waitFor(slot);
  }
  pi.submit("hi");
  expect((await sandbox.waitForRequest(1)).tools.toSorted()).toEqual(LEAN);
});

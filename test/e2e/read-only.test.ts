import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GLOBAL, PROJECT } from "../support/fixtures/groups.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { readOnly } from "../support/toolbox.ts";

const extensions = { lens: toolsExtension([readOnly("zoom", ""), "crop"]), notes: toolsExtension(["jot", "erase"]) };
const READING = ["find", "grep", "ls", "read", "zoom"];
const EVERYTHING = ["bash", "crop", "edit", "erase", "jot", "read", "write", "zoom"];
const FLAG = ["--tbox-profile", "review"];
const MISSPELT = { readOnly: true, descripton: "Look only" };

const sent = async (pi) => (await pi.prompt())[0].tools.toSorted();
const told = (pi, from = 0) =>
  pi
    .notices(from)
    .map(({ text }) => text)
    .join("\n");
const select = (pi, modelId) => pi.send({ type: "set_model", provider: "local", modelId });
const rewrite = (sandbox, tbox) => sandbox.write(GLOBAL, { ...sandbox.readJson(GLOBAL), tbox });

async function open(own, project = undefined) {
  const sandbox = await createSandbox({
    extensions,
    settings: { tbox: own },
    projectSettings: project && { tbox: project },
    trusted: true,
  });
  const models = sandbox.readJson("../agent/models.json");
  models.providers.local.models.push({ id: "small" });
  sandbox.write("../agent/models.json", models);
  return sandbox;
}

async function printed(sandbox, args = [], options = {}) {
  const { requests, ...rest } = await sandbox.print([...args, "hi"], options);
  return { ...rest, tools: requests[0]?.tools.toSorted() };
}

describe("a trusted project", () => {
  const byDefault = { profile: "review" };
  const forModel = { profiles: { careful: { readOnly: true, models: ["local/*"] } } };
  const excepting = { readOnly: true, tools: { bash: "on" } };

  test.for([
    ["its list of read-only tools", {}, { toolbox: { readOnly: ["*"] } }, FLAG, /^$/],
    ["its own review", {}, { profiles: { Review: {} } }, FLAG, /profiles.Review in .* only switch more off/],
    ["an exception in its review", byDefault, { profiles: { review: excepting } }, [], /only switch more off/],
    ["a broken review", byDefault, { profiles: { review: { tools: 1 } } }, [], /review.tools in .* must be/],
    ["a profile for every model", byDefault, { profiles: { all: { models: ["*"] } } }, [], /all.*review is read-only/],
    ["a default of off", byDefault, { profile: "off" }, [], /tbox.profile in .*review, is read-only/],
    ["a default with an exception", byDefault, { profile: "x", profiles: { x: excepting } }, [], /is read-only/],
    ["a default that is missing", byDefault, { profile: "gone" }, [], /no profile "gone"/],
    ["a default that is broken", byDefault, { profile: "x", profiles: { x: MISSPELT } }, [], /descripton/],
    ["a profile for the same model", forModel, { profiles: { all: { models: ["*"] } } }, [], /careful is read-only/],
    ["a namesake for no model", forModel, { profiles: { careful: { readOnly: true } } }, [], /^$/],
  ])("cannot loosen read-only with %s", async ([, own, project, args, warning]) => {
    const result = await printed(await open(own, project), args);
    expect(result).toMatchObject({ code: 0, tools: READING, stderr: expect.stringMatching(warning) });
  });

  test.for([
    ["its own review", { profiles: { review: { tools: { zoom: "off", bash: "on" } } } }],
    ["its default", { profile: "x", profiles: { x: { readOnly: true, toolsets: { lens: "off" } } } }],
    ["a model's profile", { profiles: { x: { readOnly: true, tools: { zoom: "off" }, models: ["*"] } } }],
  ])("can tighten it with %s", async ([, project]) => {
    expect((await printed(await open(byDefault, project))).tools).toEqual(["find", "grep", "ls", "read"]);
  });

  test("falls back to any default of the user's when its own is broken", async () => {
    const own = { profile: "mine", profiles: { mine: { tools: { bash: "off" } } } };
    for (const project of [{ profile: "x", profiles: { x: MISSPELT } }, { profiles: { mine: MISSPELT } }]) {
      const { tools, stderr } = await printed(await open(own, project));
      expect(tools).toEqual(EVERYTHING.filter((name) => name !== "bash"));
      expect(stderr).toContain("descripton");
    }
  });

  test("cannot free the subagents that the user's read-only default governs", async () => {
    const sandbox = await createSandbox({
      extensions,
      settings: { tbox: byDefault, piToolMasking: { childPolicy: "settings" } },
      projectSettings: { piToolMasking: { childPolicy: "defer" } },
      trusted: true,
    });
    expect((await printed(sandbox, [], { env: { PI_TOOLMASKING_DEFER: String(process.pid) } })).tools).toEqual(READING);
  });

  test("cannot loosen its own read-only profile under a session that is in it", async () => {
    const sandbox = await open({}, { profiles: { audit: { readOnly: true } } });
    const pi = await sandbox.rpc();
    await pi.command("/tbox profile audit");
    sandbox.write(PROJECT, { tbox: { profiles: { audit: {} } } });
    await pi.reload();
    expect(await sent(pi)).toEqual(READING);
    expect(told(pi)).toContain("/tbox profile audit applies");
    await pi.command("/tbox profile audit");
    expect(await sent(pi)).toEqual(EVERYTHING);
  });

  test("does not get the user's default written into its file for having a review", async () => {
    const sandbox = await open({}, { profiles: { review: { readOnly: true } } });
    await sandbox.print("/tbox profile review --default");
    expect(sandbox.readJson(GLOBAL).tbox.profile).toBe("review");
  });
});

describe("a profile of the user's that cannot be applied", () => {
  const broken = { profile: "mine", profiles: { mine: MISSPELT } };

  test.for([
    ["a misspelt key", broken, undefined, "descripton"],
    ["a project's namesake", broken, { profiles: { mine: {} } }, "descripton"],
    ["a project's default", broken, { profile: "lean" }, "descripton"],
    ["a misspelt name", { profile: "reveiw" }, undefined, 'no profile "reveiw"'],
    ["a list for a name", { profile: ["review"] }, undefined, "must be the name of a profile"],
    ["a key in capitals", { Profile: "review" }, undefined, "tbox.Profile in"],
    ["a model's profile", { profiles: { mine: { ...MISSPELT, models: ["local/*"] } } }, undefined, "descripton"],
  ])("stops print and JSON mode, and names the cause once: %s", async ([, own, project, cause]) => {
    const sandbox = await open(own, project);
    for (const mode of [["-p"], ["--mode", "json"]]) {
      const { code, requests, stderr } = await sandbox.run([...mode, "hi"]);
      expect([code, requests]).toEqual([1, []]);
      expect(stderr.split(cause)).toHaveLength(2);
    }
  });

  test("may be in a file that cannot be read, unless that says nothing of profiles", async () => {
    const sandbox = await open({ profile: "review" });
    const text = sandbox.read(GLOBAL);
    const stopped = { code: 1, tools: undefined, stderr: expect.stringContaining("No request was sent") };
    sandbox.write(GLOBAL, `${text},`);
    expect(await printed(sandbox)).toMatchObject(stopped);
    writeFileSync(join(sandbox.projectDir, GLOBAL), `\uFEFF${text}`, "utf16le");
    expect(await printed(sandbox)).toMatchObject(stopped);
    sandbox.write(PROJECT, { tbox: { profiles: { mine: {} } } });
    expect(await printed(sandbox, ["--tbox-profile", "mine"])).toMatchObject({ code: 1, tools: undefined });
    sandbox.write(GLOBAL, '{ "theme": "dark", }');
    expect(await printed(sandbox)).toMatchObject({ code: 0, tools: EVERYTHING });
  });

  test("stops a run that a neighbour starts", async () => {
    const eager = toolsExtension(
      [],
      `pi.registerCommand("go", { async handler(_line, ctx) {
        pi.sendMessage({ customType: "go", content: "go", display: false }, { triggerTurn: true });
        await ctx.waitForIdle();
      } });`,
    );
    const sandbox = await createSandbox({ extensions: { eager }, settings: { tbox: broken } });
    expect(await sandbox.print("/go")).toMatchObject({ code: 1, requests: [] });
  });

  test("is mended by a command in print mode", async () => {
    const sandbox = await open(broken);
    expect(await printed(sandbox, ["/tbox profile review --default"])).toMatchObject({ code: 0, tools: READING });
    expect(await printed(sandbox)).toMatchObject({ code: 0, tools: READING });
  });

  test.for([
    ["the default", broken, []],
    ["the flag's", { profiles: broken.profiles }, ["--tbox-profile", "mine"]],
  ])("leaves the other modes read-only until it is mended: %s", async ([, own, args]) => {
    const sandbox = await open({ ...own, profiles: { ...own.profiles, review: {}, any: { models: ["*/small"] } } });
    const pi = await sandbox.rpc(args);
    expect(await sent(pi)).toEqual(READING);
    expect(told(pi)).toMatch(/descripton.*This session is read-only/s);
    await select(pi, "small");
    await pi.command("/tbox undo");
    await pi.reload();
    expect(await sent(pi)).toEqual(READING);
    rewrite(sandbox, { ...own, profiles: { mine: { readOnly: true, tools: { jot: "on" } } } });
    await pi.reload();
    expect(await sent(pi)).toEqual([...READING, "jot"].sort());
  });

  test("is not left behind by removing a profile that both files name as the default", async () => {
    const sandbox = await open({ profile: "mine", profiles: { mine: {} } }, { profile: "mine" });
    await sandbox.print("/tbox profile remove mine");
    expect(await printed(sandbox)).toMatchObject({ code: 0, tools: EVERYTHING, stderr: "" });
  });

  test("is not skipped by going back to the defaults", async () => {
    const pi = await (await open(broken)).rpc(["--tbox-profile", "off"]);
    expect(await sent(pi)).toEqual(EVERYTHING);
    await pi.command("/tbox defaults restore");
    expect(await sent(pi)).toEqual(READING);
  });
});

describe("a switch of the model", () => {
  test("does not loosen a read-only default, and says so", async () => {
    const pi = await (await open({ profile: "review", profiles: { tiny: { models: ["*/small"] } } })).rpc();
    await select(pi, "small");
    expect(await sent(pi)).toEqual(READING);
    expect(told(pi)).toContain("/tbox profile tiny");
  });

  test("enters a read-only profile under focus too", async () => {
    const pi = await (await open({ profiles: { careful: { readOnly: true, models: ["*/small"] } } })).rpc();
    await pi.command("/tbox focus +lens");
    await select(pi, "small");
    expect(await sent(pi)).toEqual(READING);
  });

  test("holds after /tree, and in a resume that no longer finds its profile", async () => {
    const sandbox = await open({ profiles: { careful: { readOnly: true, models: ["*/small"] } } });
    const pi = await sandbox.rpc();
    await pi.prompt();
    const earlier = await pi.leafId();
    await select(pi, "small");
    await pi.tree(earlier);
    await select(pi, "small");
    expect(await sent(pi)).toEqual(READING);
    rewrite(sandbox, {});
    expect((await printed(sandbox, ["--session", await pi.sessionFile()])).tools).toEqual(READING);
  });
});

describe("another session or branch", () => {
  test("starts in the default though an extension has filled it, also before that entry", async () => {
    const sandbox = await open({ profile: "review" });
    const handOver = toolsExtension(
      [],
      `pi.registerCommand("hand-over", { handler: (_line, ctx) => ctx.newSession({ async setup(session) {
        for (const content of ["Go on", "From here"]) session.appendMessage({ role: "user", content, timestamp: 1 });
      } }) });`,
    );
    sandbox.addExtension("hand-over", handOver);
    const pi = await sandbox.rpc();
    await pi.command("/hand-over");
    expect(await sent(pi)).toEqual(READING);
    await pi.tree((await pi.entries()).find(({ message }) => message?.content === "From here").id);
    expect(await sent(pi)).toEqual(READING);
  });

  test("that is outside the read-only profile says so", async () => {
    const sandbox = await open({});
    const pi = await sandbox.rpc();
    await pi.prompt();
    const earlier = await pi.leafId();
    await pi.prompt();
    const question = (await pi.entries()).findLast(({ message }) => message?.role === "user").id;
    const sessionPath = sandbox.write("../plain.jsonl", sandbox.read(await pi.sessionFile()));
    for (const move of [
      () => pi.tree(earlier),
      () => pi.fork(question),
      () => pi.newSession(),
      () => pi.send({ type: "switch_session", sessionPath }),
    ]) {
      await pi.command("/tbox profile review");
      const from = pi.events.length;
      await move();
      expect(told(pi, from), `${move}`).toMatch(/^The read-only profile review is not on here.*\/tbox profile review/);
      expect(await sent(pi)).toEqual(EVERYTHING);
    }
  });

  test("keeps the flag's read-only profile until the user leaves it", async () => {
    const sandbox = await open({});
    const plain = await sandbox.rpc();
    await plain.prompt();
    const earlier = await plain.leafId();
    const sessionPath = sandbox.write("../plain.jsonl", sandbox.read(await plain.sessionFile()));
    const pi = await sandbox.rpc(FLAG);
    await pi.send({ type: "switch_session", sessionPath });
    expect(await sent(pi)).toEqual(READING);
    await pi.tree(earlier);
    expect(await sent(pi)).toEqual(READING);
    await pi.command("/tbox profile off");
    await pi.tree(earlier);
    await pi.reload();
    expect(await sent(pi)).toEqual(EVERYTHING);
  });

  test("in the terminal, the warning outlasts the redrawing of the conversation, until the next prompt", async () => {
    const sandbox = await open({});
    const pi = await sandbox.terminal({ cols: 160 });
    pi.submit("hi");
    await pi.waitFor(/^ *ok *$/m);
    pi.submit("/tbox profile review");
    await pi.waitFor("profile:review");
    pi.submit("/tree");
    await pi.waitFor("Session Tree");
    pi.press("up");
    pi.press("enter");
    await pi.waitFor("No summary");
    pi.press("enter");
    await pi.waitFor(/Navigated.*review is not on here/s);
    pi.press("enter");
    await pi.waitForGone("review is not on here");
  });
});

test("a name that the profile switches off is no exception to read-only", async () => {
  const pi = await (await open({ profile: "x", profiles: { x: { readOnly: true, tools: { crop: "off" } } } })).rpc();
  await pi.command("/tbox tool * on");
  expect(await sent(pi)).toEqual(READING);
});

test("a toolset reads as what its tools come to", async () => {
  const sandbox = await open({});
  const { stdout } = await sandbox.print([...FLAG, "/tbox list"]);
  expect(stdout).toMatch(/^○ tbox.ext@notes +off +0\/2/m);
  expect(stdout).toMatch(/^◐ tbox.ext@lens +partly on +1\/2/m);
  const waiting = await sandbox.print(["/tbox tool jot auto", "/tbox tool erase off", "/tbox list"]);
  expect(waiting.stdout).toMatch(/^◇ tbox.ext@notes +on demand +0\/2/m);
});

test("an untrusted project is named once when --tbox-profile asks for its profile", async () => {
  const sandbox = await createSandbox({ trusted: false, projectSettings: { tbox: { profiles: { team: {} } } } });
  const { stderr } = await sandbox.print(["--tbox-profile", "team", "hi"]);
  expect(stderr.match(/not trusted/g)).toHaveLength(1);
});

test("why calls a toolset off, as the list does, once the profile bars all of its tools", async () => {
  const pi = await (await open({})).rpc(FLAG);
  const why = async (name) => (await pi.command(`/tbox why ${name}`)).text;
  const barred = await why("+notes");
  expect(barred).toMatch(/^○ notes: off\nBecause +the profile review is read-only.*\nOverrides +the packaged default/);
  expect(barred).not.toContain("Except");
  expect(await why("+lens")).toMatch(/^● lens: on\n.*Except +crop \(off\)/s);

  await pi.command(/To change +(.*)/.exec(barred)[1]);
  expect(await sent(pi)).toContain("jot");
  expect(await why("+notes")).toMatch(/^● notes: on\n.*Except +erase \(off\)/s);
});

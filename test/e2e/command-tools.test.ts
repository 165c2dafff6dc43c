import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { definition, isAlive, pidsIn, untilEnded } from "../command-tools/support.ts";
import { createSandbox, toolsExtension } from "../support/harness.ts";
import { PipedProcess } from "../support/launch.ts";
import { PACKAGE_DIR } from "../support/sandbox.ts";

const global = (name) => `../agent/dynamic-tools/${name}.toml`;
const project = (name) => `.pi/dynamic-tools/${name}.toml`;
const script = (code) => ({ tool: "codemode", args: { code } });
const lastResult = (sandbox) => sandbox.model.last.toolResults.at(-1).text;

async function runScript(sandbox, pi, code) {
  sandbox.model.reply(script(code));
  await pi.prompt();
  return lastResult(sandbox);
}

const report = async (pi) => JSON.parse((await pi.command("/dynamic-tools --json")).text);
const states = async (pi) => (await report(pi)).definitions.map(({ name, state }) => `${name} ${state}`);

describe("command tools", () => {
  test("cost nothing until the first definition, apply to the very next script, and leave nothing", async () => {
    const sandbox = await createSandbox();
    const [bare] = (await sandbox.print("hi", { bare: true })).requests;
    const pi = await sandbox.rpc();
    expect((await pi.prompt("hi"))[0].raw).toBe(bare.raw);
    expect((await pi.entries()).filter(({ type }) => type === "custom")).toEqual([]);

    const path = join(sandbox.agentDir, "dynamic-tools/first.toml");
    const edit = (change, code) => () => {
      change();
      return script(code);
    };
    sandbox.model.reply(
      { tool: "write", args: { path, content: definition("argv", 'description = "Lists arguments."') } },
      script(`return [await tools.first("a b; c"), ALL_TOOLS.find((t) => t.name === "first").description].join("\\n")`),
      edit(() => sandbox.write(path, definition("stdin", 'input = "stdin"')), `return tools.first("in")`),
      edit(() => sandbox.write(global("second"), definition("argv")), `return tools.second("2")`),
      edit(() => rmSync(path), `text(ALL_TOOLS.map((t) => t.name).join()); await tools.first("gone")`),
    );
    const requests = await pi.prompt();
    expect(new Set(requests[1].tools)).toEqual(new Set([...bare.tools, "codemode"]));
    const [, added, edited, second, removed] = sandbox.model.last.toolResults.map(({ text }) => text);
    expect(added).toContain('["a b; c"]\nUsage: await tools.argv("x")\nLists arguments.');
    expect(edited).toContain('{"args":[],"stdin":"in"}');
    expect(second).toContain('["2"]');
    expect(removed).toMatch(/^Script failed.*\nread,bash,edit,write,wait,second\n/s);
    expect((await pi.command("/tbox +first off")).text).toContain("Unknown toolset");

    rmSync(join(sandbox.agentDir, "dynamic-tools"), { recursive: true });
    await pi.reload();
    expect(new Set((await pi.prompt())[0].tools)).toEqual(new Set(bare.tools));
    expect((await pi.command("/dynamic-tools new fresh")).text).toContain("dynamic-tools/fresh.toml");
    expect((await pi.command("/dynamic-tools new fresh")).text).toContain("exists already");
    expect((await pi.command("/dynamic-tools new ../up")).level).toBe("error");
    expect((await pi.command("/dynamic-tools new read")).text).toContain("Another tool has that name");
    expect(await runScript(sandbox, pi, `return tools.fresh("hello there")`)).toMatch(/\nhello there$/);
    rmSync(join(sandbox.agentDir, "dynamic-tools"), { recursive: true });
    expect(new Set((await pi.prompt())[0].tools)).toEqual(new Set(bare.tools));
    expect(pi.errors()).toEqual([]);
  });

  test("are toolsets, and only one that is on and not deferred is in the prompt", async () => {
    const sandbox = await createSandbox({
      settings: { defaultTools: ["+tool_search"] },
      files: {
        [global("loud")]: definition("argv", "defer_loading = false", "LOUD_USAGE"),
        [global("quiet")]: definition("argv", 'description = "Zebra counter."', "QUIET_USAGE"),
      },
    });
    const pi = await sandbox.rpc();
    const [first] = await pi.prompt();
    expect(first.system).toContain("<command_tools>\nCommands to call from codemode scripts:\n- LOUD_USAGE\n</");
    expect(first.raw).not.toMatch(/quiet|zebra|tools\.wait/i);

    await pi.command("/tbox +loud off");
    expect(await runScript(sandbox, pi, `await tools.loud("x")`)).toMatch(
      /^Script failed.*\nThe tool loud is switched off. Only the user can switch it on, with \/tbox.$/s,
    );
    expect(sandbox.model.last.system).not.toContain("LOUD_USAGE");
    expect(await states(pi)).toEqual(["loud off", "quiet on"]);
    await pi.command("/tbox +loud on");
    expect(await runScript(sandbox, pi, `return tools.loud("back")`)).toContain('["back"]');

    sandbox.model.reply(
      { tool: "tool_search", args: { query: "zebra" } },
      { tool: "quiet", args: { input: "direct" } },
    );
    await pi.prompt();
    expect(lastResult(sandbox)).toBe('["direct"]');
    await pi.command("/tbox +quiet off");
    expect((await pi.prompt())[0].tools).not.toContain("quiet");
    expect((await pi.command("/tbox +quiet on")).level).toBe("info");

    sandbox.model.reply(script(`text(await tools.quiet("focused")); await tools.loud("x")`));
    const { requests } = await sandbox.print(["--tbox", "+quiet", "go"]);
    expect(requests[0].raw).not.toContain("LOUD_USAGE");
    expect(lastResult(sandbox)).toMatch(/^Script failed.*\["focused"\]/s);
  });

  test("cost what their usage adds to a request", async () => {
    const sandbox = await createSandbox({
      settings: { defaultTools: ["+codemode"] },
      files: {
        [global("loud")]: definition("argv", "defer_loading = false\nyield_time_ms = 5"),
        [global("noisy")]: definition("argv", "defer_loading = false"),
        [global("quiet")]: definition("argv"),
      },
    });
    const pi = await sandbox.rpc();
    const json = async (command) => JSON.parse((await pi.command(`/tbox ${command} --json`)).text);
    const { extension, toolsets } = await json("chars");
    expect((await json("list")).toolsets.map(({ active, chars }) => [active, chars])).toEqual([
      ...toolsets.map(({ chars }) => [1, chars]),
      [1, 0],
    ]);
    const whole = await pi.firstRequest();
    await pi.command("/tbox all off");
    expect(whole.raw.length - (await pi.firstRequest()).raw.length).toBe(extension);
    expect(await json("chars")).toMatchObject({ extension: 0, saved: { tools: 3, chars: extension } });
  });

  test("that are invalid, misnamed or taken affect no other, and the examples work", async () => {
    const late = `pi.on("session_start", () => registerTools(pi, ["taken", "wait"]));`;
    const sandbox = await createSandbox({
      trusted: true,
      extensions: { late: toolsExtension([], late) },
      files: {
        [global("shadowed")]: definition("argv"),
        [project("shadowed")]: definition("argv", "inptu = 1"),
        [global("bad-name")]: definition("argv"),
        [global("taken")]: definition("argv"),
        [global("slow")]: definition("argv", "yield_time_ms = 0"),
        [global("us$d")]: definition("argv", "defer_loading = false", "await tools.us$d(text)"),
        "data.json": { users: [{ id: 1 }, { id: null }] },
      },
    });
    cpSync(join(PACKAGE_DIR, "docs/examples"), join(sandbox.agentDir, "dynamic-tools"), { recursive: true });
    const calls = [
      `tools.shadowed("x")`,
      "tools.taken({})",
      "tools.wait({})",
      `tools.slow("s").then(tools.tbox_wait)`,
      `tools.us_d("$")`,
      `tools.json_shape('{"path":"data.json"}')`,
    ];
    sandbox.model.reply(
      script(`return (await Promise.allSettled([${calls}])).map((r) => r.value ?? r.reason.message).join("\\n")`),
    );
    const { stderr, stdout } = await sandbox.print("go");
    const error = `${sandbox.projectDir}/${project("shadowed")}:4: Unknown field "inptu". Did you mean "input"?`;
    expect(lastResult(sandbox)).toContain(
      [error, "taken ran", "wait ran", '["s"]', '["$"]', "$ object (1)"].join("\n"),
    );
    expect(lastResult(sandbox)).toContain("$.users[].id number|null (2)");
    expect(sandbox.model.last.system).toContain("- await tools.us_d(text)");
    expect(stdout).toBe("ok\n");
    expect(stderr.trim().split("\n")).toEqual([
      error,
      expect.stringMatching(/^Skipped .*bad-name.toml: .*as in bad_name/),
      expect.stringMatching(/^Skipped .*taken.toml: .*belongs to a tool from .*late.ts/),
    ]);
  });

  test("that cannot work say so in why, or in the report", async () => {
    const sandbox = await createSandbox({
      files: {
        [global("broken")]: definition("argv", "inptu = 1"),
        [global("copied")]: definition("argv", "", "await tools.original(text)"),
      },
    });
    const pi = await sandbox.rpc();
    const warnings = async (subject) => JSON.parse((await pi.command(`/tbox why ${subject} --json`)).text).warnings;
    for (const subject of ["broken", "+broken"])
      expect(await warnings(subject)).toEqual([expect.stringContaining('broken.toml:4: Unknown field "inptu"')]);
    sandbox.write(global("broken"), definition("argv", "", "await tools.broken(text)"));
    expect((await report(pi)).warnings.filter((text) => text.includes("usage"))).toEqual([
      expect.stringMatching(/copied.toml calls tools.original, but .* tools.copied/),
    ]);
    expect(await warnings("broken")).toEqual([]);
  });

  test("respect --tools, and say what it keeps out", async () => {
    const files = {
      [global("slow")]: definition("argv", "yield_time_ms = 0", "await tools.slow()"),
      [global("other")]: definition("argv"),
    };
    const sandbox = await createSandbox({ files });
    const pi = await sandbox.rpc(["--tools", "read,bash,codemode,slow"]);
    expect(await states(pi)).toEqual(["other excluded", "slow on"]);
    expect((await report(pi)).warnings).toEqual([expect.stringContaining("keeps wait out")]);
    await pi.setActiveTools(["read", "codemode"]);
    sandbox.write(global("slow"), definition("argv", "yield_time_ms = 1"));
    expect(await runScript(sandbox, pi, `return tools.slow("whole")`)).toContain('["whole"]');
    expect(sandbox.model.last.tools).toEqual(["read", "codemode"]);

    const { stdout, requests } = await sandbox.print(["--tools", "-codemode", "/dynamic-tools", "hi"]);
    expect(stdout).toContain("No script can run");
    expect(requests[0].tools).not.toContain("codemode");
  });
});

describe("a project's commands", () => {
  const files = { [project("mine")]: definition("argv", "defer_loading = false", "PROJECT_USAGE") };

  test("never run unasked, even once the project has gained a settings file", async () => {
    const sandbox = await createSandbox({ files });
    const pi = await sandbox.rpc();
    expect(await pi.evaluate("ctx.isProjectTrusted()")).toBe(true);
    expect(pi.notices()).toEqual([{ level: "warning", text: expect.stringContaining("/dynamic-tools trust") }]);
    const [request] = await pi.prompt();
    expect(request.raw).not.toMatch(/PROJECT_USAGE|"codemode"/);

    sandbox.write(global("mine"), definition("stdin", 'input = "stdin"'));
    sandbox.write(".pi/settings.json", { defaultProjectTrust: "always" });
    await pi.reload();
    expect(await runScript(sandbox, pi, `return tools.mine("x")`)).toContain('"stdin":"x"');
    await pi.newSession();
    expect(await states(pi)).toEqual(["mine untrusted", "mine on"]);

    expect((await pi.command("/dynamic-tools trust")).text).toContain("Loaded: mine.");
    expect(await runScript(sandbox, pi, `return tools.mine("x")`)).toContain('["x"]');
    expect(existsSync(join(sandbox.agentDir, "trust.json"))).toBe(false);
    expect((await sandbox.print("hi")).requests[0].system).toContain("PROJECT_USAGE");
    await pi.command("/dynamic-tools untrust");
    expect(await runScript(sandbox, pi, `return tools.mine("x")`)).toContain('"stdin":"x"');
  });

  test("follow a real decision of Pi's, whose no outweighs our yes", async () => {
    const sandbox = await createSandbox({ files });
    const trust = async (...flags) =>
      JSON.parse((await sandbox.print([...flags, "/dynamic-tools --json"])).stdout).trust;
    expect(await trust("--approve")).toBe("pi");
    sandbox.write("../agent/pi-tbox/command-trust.json", { v: 1, projects: [sandbox.projectDir] });
    expect(await trust("--no-approve")).toBe("declined");
    sandbox.write("../agent/trust.json", { [sandbox.root]: false });
    const { stdout, stderr } = await sandbox.print(["/dynamic-tools", "/dynamic-tools trust"]);
    expect(stdout).toContain("mine  untrusted");
    expect(stderr).toContain("Pi was told not to trust this project");
  });
});

describe("a job", () => {
  const files = {
    [global("gate")]: definition("gate", "yield_time_ms = 1"),
    [global("family")]: definition("family", "yield_time_ms = 1"),
  };
  const startFamily = (sandbox, name) => {
    sandbox.model.reply(script(`return tools.family(${JSON.stringify(name)})`));
    return () => pidsIn(join(sandbox.projectDir, name), 3);
  };

  test("outlives its script, but not an abort, a reload or the exit", async () => {
    const sandbox = await createSandbox({ files });
    const pi = await sandbox.rpc();
    const start = `const { job } = await tools.gate("open"); store("job", job); return tools.wait({ job, timeout_ms: 1 })`;
    const [job] = /gate-\w{8}/.exec(await runScript(sandbox, pi, start));
    expect((await report(pi)).jobs).toMatchObject([{ job, name: "gate", input: "open" }]);
    const finish = `await tools.write({ path: "open", content: "" }); return tools.wait({ job: load("job") })`;
    expect(await runScript(sandbox, pi, finish)).toMatch(/\nwaiting\nopened$/);

    const slips = `return [await tools.wait(load("job")), await tools.wait({ job: { job: load("job") } })].join("|")`;
    expect(await runScript(sandbox, pi, slips)).toMatch(/\nwaiting\nopened\|waiting\nopened$/);

    const abort = async () => {
      const seen = sandbox.model.requests.length;
      sandbox.model.reply(() => new Promise(() => {}));
      await pi.send({ type: "prompt", message: "think" });
      await sandbox.waitForRequest(seen + 1);
      await pi.send({ type: "abort" });
    };
    for (const [name, end] of Object.entries({ abort, reload: () => pi.reload(), exit: () => pi.close() })) {
      const started = startFamily(sandbox, name);
      await pi.prompt();
      const pids = await started();
      expect(pids.map(isAlive), name).toEqual([true, true, true]);
      await end();
      await untilEnded(pids);
    }
  });

  test("does not outlive Ctrl+C in print mode, which still ends Pi", async () => {
    const sandbox = await createSandbox({ files });
    const started = startFamily(sandbox, "pids");
    sandbox.model.reply(() => new Promise(() => {}));
    const pi = new PipedProcess(sandbox.launch(["-p", "go"]));
    pi.child.stdin.end();
    const pids = await started().finally(() => pi.child.kill("SIGINT"));
    await pi.exited;
    expect(pi.child.signalCode).toBe("SIGINT");
    await untilEnded(pids);
  });

  test.for(["fullscreen", "regular"])("is seen and stopped in the %s interface", async (mode) => {
    const sandbox = await createSandbox({ files });
    const pi = await sandbox.terminal({ mode, cols: 80, rows: 30 });
    const started = startFamily(sandbox, "pids");
    sandbox.model.reply("Started it");
    pi.submit("go");
    await pi.waitFor("Started it");
    const pids = await started();
    pi.submit("/dynamic-tools");
    await pi.waitFor(/▸ family +running/);
    pi.press("ctrl+x");
    await pi.waitForGone(/▸ family/);
    await untilEnded(pids);
    sandbox.write(global("late"), "usage = 1");
    await pi.waitFor(/! late +invalid +global +line 1: usage takes/);
    pi.press("escape");
    await pi.waitForGone("Command tools");
  });
});

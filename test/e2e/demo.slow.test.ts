import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "../support/harness.ts";
import { PipedProcess } from "../support/launch.ts";
import { PACKAGE_DIR } from "../support/sandbox.ts";

test("npm start builds, runs Pi with the sample tools, passes arguments through and leaves nothing", async () => {
  // A copy with no build, because building in place would take dist/ from under the other tests.
  const { root, home, agentDir, model } = await createSandbox();
  const checkout = join(root, "checkout");
  const isSource = (path) => !["node_modules", ".git", "dist"].includes(basename(path));
  cpSync(PACKAGE_DIR, checkout, { recursive: true, filter: isSource });
  symlinkSync(join(PACKAGE_DIR, "node_modules"), join(checkout, "node_modules"));
  const temporary = join(root, "tmp");
  mkdirSync(temporary);
  const usersFiles = readdirSync(agentDir);

  async function start(...args) {
    const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temporary, PI_CODING_AGENT_DIR: agentDir };
    const demo = new PipedProcess({ args: ["scripts/start.mjs", ...args], cwd: checkout, env });
    onTestFinished(() => demo.close());
    demo.child.stdin.end();
    return { code: await demo.exited, stdout: demo.stdout, stderr: demo.stderr };
  }

  const { stdout, stderr, code } = await start("-p", "What were you sent?");
  expect({ stderr, code }).toEqual({ stderr: "", code: 0 });
  expect(stdout).toMatch(/^I am a stand-in model, and I was sent \d+ tools in [\d,]+ characters\./);
  for (const tool of ["web_search", "learn_site", "lens_outline", "mcp__filesystem__read_text_file", "toolbox"]) {
    expect(stdout).toContain(tool);
  }
  expect(stdout).toMatch(/with [1-9]\d* of 21 results folded/);
  const shown = await start("-p", "hi", "/tbox context --json");
  const { results, cacheLosses } = JSON.parse(shown.stdout.split("I am a stand-in")[0]);
  expect(results.map(({ tool }) => tool).sort()).toEqual(["mcp__memory__read_graph", "read", "toolbox"]);
  expect(cacheLosses[0].cause).toBe("old results were folded");
  expect((await start("-p", "/tbox cap 150k")).stdout).toContain("at 150,000 tokens");
  expect(await start("-p", "--no-such-flag")).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("no-such-flag"),
  });

  expect(readdirSync(join(checkout, "dist"))).toContain("index.mjs");
  expect([...readdirSync(home), ...readdirSync(temporary), ...model.requests]).toEqual([]);
  expect(readdirSync(agentDir)).toEqual(usersFiles);
});
